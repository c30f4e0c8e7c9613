// The cache in memory: the entries that its folder would not take. Any thread may use it.
#pragma once

#include <map>
#include <mutex>

#include "runtime/store/folder.h"

namespace tegula::store {

class Spill {
 public:
  /// A use makes the entry the last to be evicted.
  std::optional<std::string> read(const std::string& key, bool is_use);
  /// Then evicts as a folder does, until the entries fit in `max_bytes`.
  void write(const std::string& key, std::string bytes, std::size_t max_bytes);
  void remove(const std::string& key);
  void clear();
  /// Its own, and those of `others` that have other keys.
  std::vector<Folder::Entry> entries_over(std::vector<Folder::Entry> others);

 private:
  struct Held {
    std::string bytes;
    Time written, used;
  };

  /// Needs the mutex.
  void forget(const std::string& key);

  std::mutex mutex_;
  std::map<std::string, Held> held_;
  std::size_t bytes_ = 0;
};

}  // namespace tegula::store

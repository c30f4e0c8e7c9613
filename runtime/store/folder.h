// The cache on disk: a file an entry. Processes share it with no locks, so any file may vanish at any time.
#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "runtime/store/files.h"

namespace tegula::store {

using Time = std::chrono::system_clock::time_point;

/// Nothing that Tegula compiles comes near it, so a larger file is not worth reading.
constexpr std::size_t max_entry_bytes = 128 << 20;

class Folder {
 public:
  struct Entry {
    std::string key;
    std::size_t bytes;
    Time written, used;
  };

  explicit Folder(fs::path path) : path_(std::move(path)) {}

  bool has(const std::string& key) const;
  /// Nothing if the entry is absent, or if another user could have written it: it holds code that will be run.
  std::optional<std::string> peek(const std::string& key) const { return read(key, false); }
  /// The same, and the entry becomes the last to be evicted.
  std::optional<std::string> use(const std::string& key) const { return read(key, true); }

  /// Makes the folder as needed. False if it was deleted under every attempt. Throws std::system_error.
  bool write(const std::string& key, std::string_view bytes) const;
  /// Why `write` would fail, as far as can be told without writing.
  std::error_code obstacle() const;

  std::vector<Entry> entries() const;
  /// Removes abandoned files, and evicts entries if they take more than `max_bytes`. Gives what they then take.
  std::size_t trim(std::size_t max_bytes) const;
  /// Throws Error if an entry cannot be removed.
  void clear() const;

 private:
  fs::path file_of(const std::string& key) const;
  std::optional<std::string> read(const std::string& key, bool is_use) const;
  /// The files that are named by 32 hexadecimal digits and this suffix. Any other is the user's.
  std::vector<Entry> list(std::string_view suffix) const;
  void remove_unfinished(Time written_before) const;

  fs::path path_;
};

}  // namespace tegula::store

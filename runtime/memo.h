#pragma once

#include <llvm/ADT/SmallString.h>

#include <atomic>
#include <mutex>
#include <shared_mutex>
#include <string>
#include <unordered_map>

namespace tegula {

using Key = llvm::SmallString<2048>;

/// A table that any thread may use. An entry starts out empty, never moves, and guards its own contents, so that
/// filling one holds up nobody who wants another.
template <class T>
class Memo {
 public:
  T& operator[](llvm::StringRef key) {
    Entry* entry = last_.load(std::memory_order_acquire);
    if (!entry || entry->first != key) {
      entry = &find_or_add(key);
      last_.store(entry, std::memory_order_release);
    }
    return entry->second;
  }

 private:
  using Entry = std::pair<const std::string, T>;
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
  };

  Entry& find_or_add(std::string_view key) {
    {
      const std::shared_lock reading(mutex_);
      if (const auto found = entries_.find(key); found != entries_.end()) return *found;
    }
    const std::lock_guard writing(mutex_);
    return *entries_.try_emplace(std::string(key)).first;
  }

  /// Most launches want what the one before did, and then need no lock.
  std::atomic<Entry*> last_ = nullptr;
  std::shared_mutex mutex_;
  std::unordered_map<std::string, T, Hash, std::equal_to<>> entries_;
};

}  // namespace tegula

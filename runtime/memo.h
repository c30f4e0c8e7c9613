#pragma once

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringMap.h>

#include <mutex>
#include <shared_mutex>

namespace tegula {

using Key = llvm::SmallString<2048>;

/// A table that any thread may use. An entry starts out empty, never moves, and guards its own contents, so that
/// filling one holds up nobody who wants another.
template <class T>
class Memo {
 public:
  T& operator[](llvm::StringRef key) {
    {
      const std::shared_lock reading(mutex_);
      if (const auto found = entries_.find(key); found != entries_.end()) return found->second;
    }
    const std::lock_guard writing(mutex_);
    return entries_[key];
  }

 private:
  std::shared_mutex mutex_;
  llvm::StringMap<T> entries_;
};

}  // namespace tegula

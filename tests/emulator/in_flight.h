// What a thread or a warp has started and not yet awaited.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "tests/emulator/shared_memory.h"

namespace tegula::emulator {

/// Work in groups, as both cp.async and wgmma keep it. Nothing finishes before an await obliges it to.
template <class Work>
class InFlight {
 public:
  void start(const Work& work) { queue_.push_back({work, commits_}); }
  void commit() { ++commits_; }

  /// Calls `finish` on the work of every committed group but the last `pending`.
  template <class F>
  void await(int pending, F finish) {
    for (; !queue_.empty() && queue_.front().group < commits_ - pending; queue_.pop_front())
      finish(queue_.front().work);
  }

  bool empty() const { return queue_.empty(); }
  const Work& oldest() const { return queue_.front().work; }

 private:
  struct Entry {
    Work work;
    std::int64_t group;
  };

  std::deque<Entry> queue_;
  std::int64_t commits_ = 0;
};

struct Copy {
  std::int64_t offset;
  /// Null if it writes zeros.
  const void* source;
  int bytes;
  Site site;
};

/// A chunk of a box on its way to global memory.
struct Store {
  std::int64_t offset;
  void* target;
  Site site;
};

/// An mbarrier, at which one lane arrives for each warp.
struct Signal {
  int warps = 0;
  /// Of the phase that is not yet complete.
  bool parity = false;
  Meeting meeting{};
  /// They land when it is.
  std::vector<Copy> copies{};
  /// What the last phase showed.
  Knowledge known{};
};

/// A warp's part in the wgmmas of its group of four.
struct Products {
  /// The offsets of the chunks that they read.
  InFlight<std::int64_t> reads;
  /// Whether `begin_products` was called since the last await.
  bool begun = false;
  /// A hash of every wgmma so far and its descriptors, on which the four warps must agree.
  Bits digest = 0;
  Site last{};
};

}  // namespace tegula::emulator

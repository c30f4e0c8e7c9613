// The ring through which copiers hand tiles to the other warps, the workers. Every iteration of every loop that they
// feed takes the next slot, so they run ahead from one loop into the next. A slot has two signals: full and free.
//
//     copiers:  await free; fill the slot; signal full
//     workers:  await full; start the dot; await the previous one; signal that the previous slot is free
#pragma once

#include "codegen/pipelining/copies.h"

namespace tegula::codegen {

/// A loop, by its counter, and the loads that copiers make for it.
struct Feed {
  ir::Value counter;
  std::vector<Copy> copies;

  /// The feed that this operation is the loop of, or null.
  static const Feed* of(const ir::Op& op, ir::ArrayRef<Feed> feeds);
};

class Ring {
 public:
  /// Appends the buffers and sets up the signals.
  Ring(ir::Builder& b, ir::ArrayRef<Feed> feeds, int stages, int worker_warps);

  ir::Values buffers() const { return {signals_, slots_}; }
  std::int64_t slot_bytes() const { return slot_bytes_; }

  /// Carries the count of slots through the region, up to and past each feed's loop. Gives it as it is at the end.
  ir::Value count_turns(ir::Builder& b, ir::Region& region, ir::Value turn) const;

  /// Makes a loop read its loads from the ring, and appends it.
  void take(ir::Builder& b, ir::Op loop, const Feed& feed) const;

  /// Appends a copier's part of one iteration. `fill` gets the signal and the tiles.
  void give(ir::Builder& b, const ir::Op& loop, const Feed& feed,
            llvm::function_ref<void(ir::Value full, ir::ArrayRef<ir::Value> tiles)> fill) const;

  /// A loop's count of slots, modulo twice the stages.
  static ir::Value turn_of(const ir::Op& loop) { return loop.carried().back(); }

 private:
  ir::Value is_second_lap(ir::Builder& b, ir::Value turn) const;
  ir::Value slot_of(ir::Builder& b, ir::Value turn) const;
  ir::Value signal_of(ir::Builder& b, ir::Value slot, bool free) const;
  ir::Values tiles_of(ir::Builder& b, ir::Value slot, const Feed& feed) const;
  void free_previous(ir::Builder& b, ir::Value turn, ir::Value if_any) const;

  ir::ArrayRef<Feed> feeds_;
  int stages_;
  std::int64_t slot_bytes_ = 0;
  ir::Value signals_, slots_;
};

}  // namespace tegula::codegen

// Reductions, scans, histograms and gathers in one thread's terms.
//
// Reductions and scans take the axis bit by bit. The element that differs in a bit is in another register, or in
// another lane and comes by a shuffle, unless votes.h has a quicker way. Bits that warps hold are first moved to
// registers or lanes, all at once, so that each operation passes through shared memory once.
#pragma once

#include "codegen/lowering/thread_builder.h"

namespace tegula::codegen {

/// A block's registers, with its type and its layout.
struct Spread {
  ir::Value value;
  const ir::Type& type;
  const Layout& layout;
};

ir::Values lower_reduce(ThreadBuilder& b, ir::Values blocks, Layout layout, const LinearMap& axis, Combiner combiner);
ir::Values lower_scan(ThreadBuilder& b, const ir::Values& blocks, const Layout& layout, const LinearMap& axis,
                      bool reverse, Combiner combiner);
ir::Value lower_histogram(ThreadBuilder& b, ir::Value values, ir::Value mask, const Layout& layout, std::int64_t bins,
                          const Layout& result);
/// Selects among registers and shuffles if the source is near enough, and otherwise reads it from shared memory.
ir::Value lower_gather(ThreadBuilder& b, const Spread& places, const Spread& source, int axis);

}  // namespace tegula::codegen

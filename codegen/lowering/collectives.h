// Reductions, scans and histograms in one thread's terms.
//
// Reductions and scans take the axis bit by bit. The element that differs in a bit is in another register, or in
// another lane and comes by a shuffle. Bits that warps hold are first moved to registers or lanes, all at once, so that
// each operation passes through shared memory once.
#pragma once

#include "codegen/lowering/thread_builder.h"

namespace tegula::codegen {

ir::Values lower_reduce(ThreadBuilder& b, ir::Values blocks, Layout layout, const LinearMap& axis, Combiner combiner);
ir::Values lower_scan(ThreadBuilder& b, const ir::Values& blocks, const Layout& layout, const LinearMap& axis,
                      bool reverse, Combiner combiner);
ir::Value lower_histogram(ThreadBuilder& b, ir::Value values, ir::Value mask, const Layout& layout, std::int64_t bins,
                          const Layout& result);

}  // namespace tegula::codegen

// Moving blocks between layouts. What it takes follows from the two layouts: other registers, a shuffle, or a trip
// through shared memory.
#pragma once

#include "codegen/lowering/thread_builder.h"

namespace tegula::codegen {

/// Several blocks go together, so that they can share one barrier.
ir::Values exchange(ThreadBuilder& b, ir::Values blocks, Layout from, const Layout& to);

/// The block whose element i is this one's element `i ^ bits`, in the same layout.
ir::Value mirror(ThreadBuilder& b, ir::Value block, const Layout& layout, std::uint32_t bits);

/// Gives every thread that holds an element what its owner has there.
ir::Value share_from_owner(ThreadBuilder& b, ir::Value block, const Layout& layout);

}  // namespace tegula::codegen

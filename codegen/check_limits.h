// Refuses a kernel that lowering or NVRTC would take far too long over. Each function throws Unfit.
#pragma once

#include "dsl/ir/ir.h"

namespace tegula::codegen {

/// Before lowering.
void check_block_sizes(const ir::Function& function, int threads);
/// During it, with the line that is being lowered.
void check_operations(const ir::Function& lowered, Location at);
/// After it.
void check_instructions(const ir::Function& lowered);

}  // namespace tegula::codegen

// Chooses each dot's instructions, and puts its operands in shared memory as soon as they exist. The dot then reads
// them through any transposition for free. A left operand stays in registers if it is computed there, or loaded an
// element at a time, in the dot's own loop, unless there are copiers to load it.
//
//     %k = load %at; %t = permute %k; %s = dot %q, %t, %0
//  => %k = load %at; %tile = shared_buffer; write_tile %tile, %k; %t = read_tile %tile; %p = dot %q, %t, %0
//     %s = await_products %p, %tile
#pragma once

#include "codegen/layout/dot_plan.h"

namespace tegula::codegen {

/// `copy_warps` is 0 if there are to be no copiers.
void stage_operands(ir::Function& function, DotMethod best, int thread_bits, int copy_warps);

}  // namespace tegula::codegen

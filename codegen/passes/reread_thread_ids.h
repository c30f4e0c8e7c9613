// The CUDA compiler takes whatever does not change out of a loop. In a loop over tiles that includes the offset of
// every element that a thread stores, which would then wait in registers that the tile's sums need. So where an inner
// loop carries many registers, the outer one asks anew which thread it runs on.
//
//     for { for (%sums) {}; %t = thread_id }    =>    for { for (%sums) {}; %t = fresh_thread_id }
#pragma once

#include "dsl/ir/ir.h"

namespace tegula::codegen {

void reread_thread_ids(ir::Function& function);

}  // namespace tegula::codegen

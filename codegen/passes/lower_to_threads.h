// Rewrites a function over blocks as one thread's share of it. Layouts end here: every value becomes the registers that
// hold it, and all traffic between threads becomes shuffles and accesses to shared buffers. lowering/ has the parts.
//
//     %i: int32[512] = arange [0]    =>    %i: int32[4] = add (linear thread_id [4, 8, ...]), register_id
#pragma once

#include "codegen/layout/layout.h"

namespace tegula::codegen {

void lower_to_threads(ir::Function& function, const Layouts& layouts, int thread_bits);

}  // namespace tegula::codegen

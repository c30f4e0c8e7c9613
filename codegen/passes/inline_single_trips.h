// Puts the body of a `for` that runs exactly once in its place. Kernels often loop over the tiles of an axis that turns
// out to have one, and a pipeline's rings and carried values would then only cost memory and registers.
//
//     %sum = for %i from 0 to 1 by 1 carrying %s = %zero { yield dot %a, %b, %s }    =>    %sum = dot %a, %b, %zero
#pragma once

#include "dsl/ir/ir.h"

namespace tegula::codegen {

/// Every `for` must step by one.
void inline_single_trips(ir::Function& function);

}  // namespace tegula::codegen

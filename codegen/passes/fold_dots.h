// Gets dots into the form that the instructions have: a sum that is added afterwards goes into the accumulator, and
// fp8 is widened for tensor cores that came before it.
//
//     %p = dot %a, %b, zeros; %next = add %acc, %p    =>    %next = dot %a, %b, %acc
#pragma once

#include "dsl/ir/ir.h"

namespace tegula::codegen {

void fold_dots(ir::Function& function, bool widen_fp8);

}  // namespace tegula::codegen

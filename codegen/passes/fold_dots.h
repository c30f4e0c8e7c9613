// Gets dots into the form that the instructions have: a sum that is added afterwards goes into the accumulator, and
// fp8 is widened for tensor cores that came before it. wgmma sums fp8 in few bits, so there the addition stays.
//
//     %p = dot %a, %b, zeros; %next = add %acc, %p    =>    %next = dot %a, %b, %acc
#pragma once

#include "codegen/layout/dot_plan.h"

namespace tegula::codegen {

void fold_dots(ir::Function& function, DotMethod best, int architecture);

}  // namespace tegula::codegen

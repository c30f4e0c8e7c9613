// Folds integer constants, the branches on them, and the identities that specialising and lowering leave behind. It
// computes each pure value once, and drops what nothing uses. Deeper algebra is left to NVRTC.
//
//     %a = mul %i, 1; %b = add %a, %n; %c = add %i, %n; store %p, %c    =>    %b = add %i, %n; store %p, %b
#pragma once

#include "dsl/ir/ir.h"

namespace tegula::codegen {

void simplify(ir::Function& function);

}  // namespace tegula::codegen

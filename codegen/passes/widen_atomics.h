// Lets an atomic sum of floats take a vector, as sm_90 can, if nothing reads the old values. The choice of layouts
// narrows it again to what its addresses allow.
//
//     atomic_add %p, %x : fp32[256]    =>    atomic_add.v4 %p, %x
#pragma once

#include "dsl/ir/ir.h"

namespace tegula::codegen {

void widen_atomics(ir::Function& function);

}  // namespace tegula::codegen

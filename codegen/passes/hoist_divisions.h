// A GPU divides integers by working out a reciprocal, which takes a chain of slow instructions. Where a loop divides by
// the same unsigned 32-bit number again and again, this pass works it out once. The product is then at most 1 too
// small.
//
//     for { %r = rem %n, %d }  =>  %m = div 0xffffffff, %d; for { %s = %n - umulhi(%n, %m) * %d; %r = min %s, %s - %d }
#pragma once

#include "dsl/ir/ir.h"

namespace tegula::codegen {

void hoist_divisions(ir::Function& function);

}  // namespace tegula::codegen

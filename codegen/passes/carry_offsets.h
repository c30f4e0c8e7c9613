// A block of pointers or indices that a loop moves by a scalar is carried as that scalar. The block then needs no
// registers across iterations and no layout of its own.
//
//     for (%p = %first) { ...; yield %p + splat %step }
//  => for (%moved = 0) { %p = %first + splat %moved; ...; yield %moved + %step }
#pragma once

#include "dsl/ir/ir.h"

namespace tegula::codegen {

void carry_offsets(ir::Function& function);

}  // namespace tegula::codegen

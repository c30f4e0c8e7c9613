// Tells each access whether it reaches scratch memory, and gives it the qualifiers that suit shared memory.
//
// No other program sees scratch memory and barriers order the accesses to it, so an atomic on blocks needs no fence.
// Where the elements of an `each` write to an array they may read what the others wrote, so those accesses are
// volatile.
//
//     %p = scratch; atomic_add.acq_rel.gpu %p + %i, %x    =>    %p = scratch; atomic_add.relaxed.cta %p + %i, %x
#pragma once

#include "dsl/ir/ir.h"

namespace tegula::codegen {

void mark_scratch(ir::Function& function);

}  // namespace tegula::codegen

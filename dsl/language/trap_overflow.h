// Debug mode's check of offsets. Each value on the way to an address (see ir/overflow.h) gets a mark beside it: 0, or
// the number of the first operation that overflowed on the way. An access stops the launch if it uses a marked address.
//
//     %i = mul %a, %b                  %i = mul %a, %b; %mark = select (int64(%a) * %b != %i), 1, 0
//     load %p + %i, %mask        =>    stop (select %mask, %mark, 0); load %p + %i, %mask
#pragma once

#include "dsl/ir/ir.h"

namespace tegula {

void trap_overflow(ir::Function& function);

}  // namespace tegula

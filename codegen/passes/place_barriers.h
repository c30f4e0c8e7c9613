// Makes a program's accesses take effect in order, in shared and in global memory alike. Two accesses get a barrier
// between them, across loop iterations too, if they may reach one address from different threads and their order
// matters. A scalar atomic that is not relaxed is ordered against every global access.
//
//     store %p + %i, %x; %y = load %p + %j    =>    store %p + %i, %x; barrier; %y = load %p + %j
#pragma once

#include "dsl/ir/ir.h"

namespace tegula::codegen {

/// Needs the shared buffers placed.
void place_barriers(ir::Function& function, int threads);

}  // namespace tegula::codegen

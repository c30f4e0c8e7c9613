// Proves where accesses cannot meet from different threads, so that place_barriers may leave them alone.
//
// Take a block of N consecutive addresses that starts a multiple of N elements after some anchor. An address's distance
// from the anchor, modulo N, then says which thread reaches it. Accesses with the same anchor and the same threads
// share a *territory* (see ir::Access), also across the iterations of any loop that the anchor is outside of.
//
//     for %k { %at = %p + %k * 128 + arange(128); %x = load %at; store %at, %x + 1 }
//  => for %k { ...; %x = load %at in territory 1; store %at, %x + 1 in territory 1 }
#pragma once

#include "codegen/layout/layout.h"

namespace tegula::codegen {

void mark_territories(ir::Function& function, const Layouts& layouts);

}  // namespace tegula::codegen

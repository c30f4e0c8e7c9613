// Places the shared buffers. The fewer bytes a program takes, the more programs fit on a multiprocessor, so buffers
// that are never live together may share them. A few small ones keep their own: reusing bytes costs a barrier.
//
//     %a, %b, %c = shared_buffer of 4096 bytes; use %a, %b; use %c    =>    %a at 0; %b at 4096; %c at 0
#pragma once

#include "dsl/ir/ir.h"

namespace tegula::codegen {

/// Gives the bytes that a program needs.
std::int64_t allocate_shared(ir::Function& function);

}  // namespace tegula::codegen

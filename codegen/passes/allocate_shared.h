// Places the shared buffers. Those that are never live together may share bytes, but a few small ones keep their own:
// reusing bytes costs a barrier.
//
//     %a = shared_buffer of 4096 bytes; %b = shared_buffer of 4096 bytes    =>    %a at 0; %b at 4096
#pragma once

#include "dsl/ir/ir.h"

namespace tegula::codegen {

/// Gives the bytes that a program needs.
std::int64_t allocate_shared(ir::Function& function);

}  // namespace tegula::codegen

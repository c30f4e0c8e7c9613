// Makes one kernel of the workers' code and the copiers', once both are lowered. They are apart until then because each
// has its own number of threads, and so its own layouts. The copiers are the kernel's last threads.
//
//     fork; rest
//  => barrier; if (thread >= workers) { shrink_registers; the copiers' code; return }; grow_registers; rest
#pragma once

#include "codegen/passes/specialize_warps.h"

namespace tegula::codegen {

/// Whether lowered code does without the barriers and the buffers that copiers lack.
bool suits_copiers(const ir::Function& function);

void join_copiers(ir::Function& workers, Copiers copiers, const RegisterShares& shares);

}  // namespace tegula::codegen

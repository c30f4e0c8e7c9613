// The fence that lets wgmma see stores is slow, and one before a barrier covers every store so far.
//
//     store; publish_tiles; store; publish_tiles; barrier    =>    store; store; publish_tiles; barrier
#pragma once

#include "dsl/ir/ir.h"

namespace tegula::codegen {

/// Needs the barriers placed.
void merge_fences(ir::Function& function);

}  // namespace tegula::codegen

// In a loop that works through one tile of results after another, hands each to the tensor memory accelerator, which
// stores it while the next is being computed.
//
//     for { ...; store %at, %sums }
//  => for { ...; await_boxes; write_tile %tile, %sums; if (it fits) store_box %tile else store %at, read_tile %tile }
//     await_boxes
#pragma once

#include "codegen/layout/tensor_map.h"
#include "dsl/ir/ir.h"

namespace tegula::codegen {

/// For the workers' part of `whole`. `maps` learns those that it needs.
void store_boxes(ir::Function& function, const ir::Function& whole, std::vector<TensorMap>& maps);

}  // namespace tegula::codegen

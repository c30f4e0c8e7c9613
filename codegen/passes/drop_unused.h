// Drops what has no effect and gives nothing that is used, down to a value that a loop only hands to itself. So other
// passes may leave behind whatever they replace.
//
//     for (%sum, %idle) { yield %sum + 1, %idle * 2 }; store %p, %sum    =>    for (%sum) { yield %sum + 1 }; ...
#pragma once

#include "dsl/ir/ir.h"

namespace tegula::codegen {

void drop_unused(ir::Function& function);

}  // namespace tegula::codegen

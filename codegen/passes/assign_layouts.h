// Lowering must know which thread holds which element, so this gives every value one layout, as
// analysis/layout_choice.h decides. A free value is computed once for each layout that is wanted of it, and any other
// is converted.
//
//     %x = load %from; %t = permute %x; store %to, %t
//  => %x = load.v4 %from; %t = permute %x; %u = convert_layout %t; store.v4 %to, %u
#pragma once

#include "codegen/layout/layout.h"

namespace tegula::codegen {

Layouts assign_layouts(ir::Function& function, int thread_bits);

}  // namespace tegula::codegen

// A GPU's grid ends at 65,535 along y and z, so a larger one is launched in slices. This adds four parameters that tell
// a slice where it lies: its first y and z, and the whole grid's lengths along y and z.
//
//     program_id [1]; num_programs [1]    =>    add (program_id [1]), %first_y; %grid_y
#pragma once

#include "dsl/ir/ir.h"

namespace tegula::codegen {

void slice_grid(ir::Function& function);

}  // namespace tegula::codegen

// Tells the analyses what a launch knows about its arguments, since only an access that is proven to be aligned and
// contiguous may be wide. No type changes.
//
//     kernel(%p, %n, %stride)    =>    %p2 = multiple_of %p [16]; %n2 = multiple_of %n [16]; %stride2 = constant 1
#pragma once

#include "dsl/ir/ir.h"

namespace tegula::codegen {

enum class Specialization : std::uint8_t { none, one, multiple_of_16 };

/// Takes one Specialization for each parameter.
void specialize(ir::Function& function, ir::ArrayRef<Specialization> parameters);

}  // namespace tegula::codegen

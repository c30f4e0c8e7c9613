// `(first + arange) % n` is contiguous in aligned runs only if `first` is not negative, which can seldom be proven.
// Where knowing it would widen an access, this pass tests it at run time and gives each outcome its own copy of what
// follows.
//
//     %j = rem %i, %n; load %p + %j ...
//  => if (%i[0] >= 0 && %n > 0) { %j = unsigned rem %i, %n; load.v8 %p + %j ... } else { load %p + (rem %i, %n) ... }
#pragma once

#include "dsl/ir/ir.h"

namespace tegula::codegen {

void split_on_signs(ir::Function& function);

}  // namespace tegula::codegen

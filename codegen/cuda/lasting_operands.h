// ptxas 12.8 to 13.2 may compute a wgmma's register operand before a loop, and then give its registers to other values
// in the loop, if that wgmma is its only use. So the emitter adds another: see `hold` in the prelude.
#pragma once

#include <vector>

#include "dsl/ir/ir.h"

namespace tegula::codegen {

/// By a multiply's result: whether it is in a loop, and some registers of its left operand may be the same in each
/// round.
std::vector<bool> find_lasting_operands(const ir::Function& function);

}  // namespace tegula::codegen

#pragma once

#include <vector>

#include "dsl/ir/ir.h"

namespace tegula::codegen {

/// By value: whether it is written where it is used, instead of being kept in a variable. Constants and register
/// numbers always are. So is an elementwise result that is used once, on the source line that made it.
std::vector<bool> find_inlined(const ir::Function& function);

/// Whether it is a cast that one instruction does for two registers.
bool narrows_in_pairs(const ir::Function& function, const ir::Op& op);

}  // namespace tegula::codegen

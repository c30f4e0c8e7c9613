#pragma once

#include <vector>

#include "dsl/ir/ir.h"

namespace tegula::codegen {

/// By value: whether a branch or the length of a loop may depend on it. All threads must agree on such a value.
std::vector<bool> find_steering(const ir::Function& function);

}  // namespace tegula::codegen

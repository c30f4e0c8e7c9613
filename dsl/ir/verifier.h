#pragma once

#include <string_view>

#include "dsl/ir/ir.h"

namespace tegula::ir {

/// Throws InternalError, naming the stage that made the function, unless it is well formed. verifier.cpp is the IR's
/// specification.
void verify(const Function& function, std::string_view stage);

}  // namespace tegula::ir

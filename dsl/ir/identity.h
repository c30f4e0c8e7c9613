// A traced function's identity: a digest of what it computes, by which bundles and tuning results find it.
//
// Each value is known by its operation and its operands, and an effect also by the effects before it. So file names,
// line numbers, unused values, and the order in which a C++ compiler evaluates operands make no difference.
#pragma once

#include <string>

#include "dsl/ir/ir.h"

namespace tegula::ir {

std::string identity(const Function& function);

}  // namespace tegula::ir

// A kernel with its decorators.
#pragma once

#include "dsl/python/porting/unit.h"

namespace tegula::python::porting {

/// Adds the kernel, and all that it needs, to the unit.
void port_kernel(Unit& unit, const std::shared_ptr<Evaluator>& owner, const Value& kernel);

}  // namespace tegula::python::porting

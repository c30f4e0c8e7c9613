// Reads what `triton.jit`, `triton.heuristics` and `triton.autotune` have put around a function.
#pragma once

#include <tegula/detail/definition.h>

#include "dsl/python/evaluator/evaluator.h"

namespace tegula::python {

/// Completes a definition that has its parameters. What cannot be evaluated is noted in `unread`.
void read_decorators(const Value& kernel, const std::shared_ptr<Evaluator>& owner, detail::Definition& definition);

}  // namespace tegula::python

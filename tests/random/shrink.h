#pragma once

#include <functional>

#include "tests/random/program.h"

namespace tegula::test::random {

/// A program that still has the fault, and from which no one of these steps leads to a shorter one that does: deleting
/// statements, stopping at a value and storing it, taking a body out of its loop or branch, and simplifying a
/// statement.
Program shrink(Program program, const std::function<bool(const Program&)>& has_fault);

}  // namespace tegula::test::random

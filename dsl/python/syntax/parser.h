// Parses all of Python 3.12.
#pragma once

#include "dsl/python/syntax/source.h"
#include "dsl/python/syntax/tree.h"

namespace tegula::python {

/// Gives a block. Throws Error for a syntax error, and for a tree so deep that walking it could overflow the stack.
Node parse_module(const Source& source);

/// The same for an expression, or for several that make a tuple.
Node parse_expression(const Source& source);

}  // namespace tegula::python

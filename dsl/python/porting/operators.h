// Python's operators in C++. With a Tensor the two languages agree. Between host values they do not: Python's integers
// do not overflow, its `/` gives a float, and its `//` and `%` round down.
#pragma once

#include "dsl/python/porting/code.h"

namespace tegula::python::porting {

Code port_unary(std::string_view symbol, const Code& operand);
Code port_binary(std::string_view symbol, const Code& a, const Code& b);
/// Also `is`, `is not`, `in` and `not in`.
Code port_comparison(std::string_view symbol, const Code& a, const Code& b);
/// `a and b` or `a or b`. If only its truth matters, the operands must be conditions.
Code port_logical(std::string_view word, const Code& a, const Code& b);
/// Python's `min` or `max` of two.
Code port_extreme(std::string_view name, const Code& a, const Code& b);

}  // namespace tegula::python::porting

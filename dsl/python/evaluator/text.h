// Values as text.
#pragma once

#include "dsl/python/evaluator/value.h"

namespace tegula::python {

/// Python's `repr`. A run-time value shows its type.
std::string to_string(const Value& value);
/// Python's `format`, which with an empty specification is `str`.
std::string format_value(const Value& value, std::string_view specification = {});

/// A string for each character of UTF-8 text.
Values characters(std::string_view text);
/// As `int(text, base)` and `float(text)`. Base 0 goes by the prefix.
Int parse_integer(std::string_view text, int base);
double parse_real(std::string_view text);

}  // namespace tegula::python

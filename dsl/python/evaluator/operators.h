// Python's operators, each named by its symbol. With a run-time operand they are Triton's.
#pragma once

#include "dsl/python/evaluator/value.h"

namespace tegula::python {

Value unary(std::string_view symbol, const Value& operand);
Value binary(std::string_view symbol, const Value& a, const Value& b);
/// Also `is`, `is not`, `in` and `not in`.
Value compare(std::string_view symbol, const Value& a, const Value& b);

Value get_item(const Value& object, const Value& index);
void set_item(const Value& object, const Value& index, const Value& item);
void delete_item(const Value& object, const Value& index);

/// A slice is a named tuple of its start, stop and step.
Value make_slice(Values parts);
bool is_slice(const Value& value);

}  // namespace tegula::python

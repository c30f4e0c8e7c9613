// Evaluating expressions and executing statements, in the innermost frame.
#pragma once

#include "dsl/python/evaluator/value.h"
#include "dsl/python/syntax/tree.h"

namespace tegula::python {

/// How a statement ended.
enum class Flow : std::uint8_t { onward, break_, continue_, return_ };

/// Never gives an unknown value.
Value evaluate(const Node& expression);
/// Outside Triton code, gives an unknown value for what cannot be evaluated.
Value evaluate_if_possible(const Node& expression);
Flow execute(const Node& statement);
/// `try`, `with` and `match`.
Flow execute_host_only(const Node& statement);

Value read_name(std::string_view name);
void write_name(std::string_view name, Value value);
void assign(const Node& target, const Value& value);
/// A value for each of the targets, of which a starred one gets a list. Gives nothing if their numbers do not agree.
std::optional<Values> distribute(const Node& targets, Values items);
/// Makes unknown all that a statement might have bound or changed, since it could not be executed.
void forget(const Node& statement, const std::string& why);

/// Whether the annotation is `tl.constexpr`, in any spelling.
bool is_constexpr(const Node& annotation);

}  // namespace tegula::python

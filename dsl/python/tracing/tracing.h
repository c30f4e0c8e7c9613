// What Triton code does with run-time values: the evaluator's calls into the language.
#pragma once

#include <tegula/detail/definition.h>

#include <span>

#include "dsl/python/evaluator/objects.h"
#include "dsl/python/evaluator/syntax_walk.h"

namespace tegula::python {

/// The module `_language`: the functions of `triton.language`.
std::span<const Native> language_natives();

/// Traces a kernel's body into the active trace.
void trace_kernel(const Function& kernel, std::span<detail::Traced> arguments);
/// Traces the body of the innermost frame's function, and gives its result.
Value trace_helper(const Node& body);

/// Makes a number a run-time scalar, and so too the numbers in a tuple.
Value materialize(const Value& value);
bool is_block_pointer(const Value& value);
std::string spell_type(RunTime value);

/// The symbol may also be a comparison's, "and" or "or".
Value trace_binary(std::string_view symbol, const Value& a, const Value& b);
Value trace_unary(std::string_view symbol, const Value& operand);
Value trace_subscript(const Value& block, const Value& index);
void trace_assert(const Value& condition, std::string_view message);

Flow trace_if(const Value& condition, const Node& statement);
Value trace_conditional(const Value& condition, const Node& expression);
/// Gives the result as it leaves the function.
Value trace_return(const Value& result);
Flow trace_for(const Value& range, const Node& statement);
Flow trace_while(const Node& statement);

// The rules that hold whatever the types are, so that a kernel can be checked by them without its arguments.

void check_operator(std::string_view symbol);
/// What may stand in a tensor's brackets.
void check_subscript(const Value& index);
/// Refuses a `break` or a `continue` that would leave a run-time branch or loop.
void check_stays_inside(Flow flow);
void check_may_return();
[[noreturn]] void refuse_unused_block_pointer();
/// For a run-time loop.
void check_has_no_else(const Node& loop);
/// What a name holds after the run-time `if` or loop on this line, if that is where it was first set.
Value set_in_one_arm(std::string_view name, int line);
Value set_in_loop(std::string_view name, int line);

}  // namespace tegula::python

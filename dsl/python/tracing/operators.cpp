// Operators, subscripts and `assert`, on run-time values.
#include "dsl/python/evaluator/operators.h"

#include <map>

#include "dsl/python/tracing/operands.h"
#include "dsl/python/tracing/tracing.h"

namespace tegula::python {
namespace {

using Binary = Tensor (*)(const Operand&, const Operand&);

Tensor floor_divide(const Operand& a, const Operand& b) {
  if (a.tensor().dtype().is_floating() || b.tensor().dtype().is_floating()) {
    refuse("// takes integers. For floats, use tl.floor(a / b)");
  }
  return a / b;
}

Binary find_operator(std::string_view symbol) {
  // clang-format off
  static const std::map<std::string_view, Binary> operators = {
      {"+", tegula::operator+},   {"-", tegula::operator-},    {"*", tegula::operator*},   {"/", tl::true_divide},
      {"//", floor_divide},       {"%", tegula::operator%},    {"**", tl::pow},            {"&", tegula::operator&},
      {"|", tegula::operator|},   {"^", tegula::operator^},    {"<<", tegula::operator<<}, {">>", tegula::operator>>},
      {"==", tegula::operator==}, {"!=", tegula::operator!=},  {"<", tegula::operator<},   {"<=", tegula::operator<=},
      {">", tegula::operator>},   {">=", tegula::operator>=},  {"and", tegula::operator&&}, {"or", tegula::operator||}};
  // clang-format on
  const auto found = operators.find(symbol);
  return found == operators.end() ? nullptr : found->second;
}

Values parts_of(const Value& index) { return is_slice(index) ? Values{index} : as_items(index); }

}  // namespace

void check_operator(std::string_view symbol) {
  if (!find_operator(symbol)) give_up("tensors have no operator {}", symbol);
}

Value trace_binary(std::string_view symbol, const Value& a, const Value& b) {
  point_here();
  const Binary function = find_operator(symbol);
  if (!function || a.is<None>() || b.is<None>()) refuse("the operator {} cannot take {} and {}", symbol, a, b);
  Operands operands;
  return from_tensor(function(operands(a), operands(b)));
}

Value trace_unary(std::string_view symbol, const Value& operand) {
  point_here();
  const Tensor x = to_tensor(operand);
  return from_tensor(symbol == "-" ? -x : symbol == "~" ? ~x : symbol == "not" ? !x : x);
}

void check_subscript(const Value& index) {
  for (const Value& part : parts_of(index)) {
    if (part.is<None>() || (is_slice(part) && llvm::all_of(items_of(part), std::mem_fn(&Value::is<None>)))) continue;
    give_up("a tensor takes only `:` and None as subscripts. To pick elements, use tl.gather, tl.split or tl.where");
  }
}

Value trace_subscript(const Value& block, const Value& index) {
  point_here();
  check_subscript(index);
  Tensor result = to_tensor(block);
  int axis = 0;
  for (const Value& part : parts_of(index)) {
    // As in Triton, a scalar takes a `:` too.
    if (part.is<None>()) result = tl::expand_dims(result, result.shape().empty() ? 0 : axis);
    ++axis;
  }
  return from_tensor(result);
}

void trace_assert(const Value& condition, std::string_view message) {
  point_here();
  tl::device_assert(to_tensor(condition.is<RunTime>() ? condition : truth(condition)), message);
}

}  // namespace tegula::python

#include "dsl/python/evaluator/operators.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <cmath>

#include "dsl/python/evaluator/evaluator.h"
#include "dsl/python/tracing/tracing.h"

namespace tegula::python {
namespace {

constexpr int int_bits = 127;

constexpr std::pair<std::string_view, std::string_view> method_names[] = {
    {"+", "add"}, {"-", "sub"}, {"*", "mul"}, {"/", "truediv"}, {"//", "floordiv"}, {"%", "mod"},   {"**", "pow"},
    {"&", "and"}, {"|", "or"},  {"^", "xor"}, {"<<", "lshift"}, {">>", "rshift"},   {"@", "matmul"}};

Int checked(bool has_overflowed, const Int& result) {
  if (has_overflowed || result < -(Int{1} << (int_bits - 1))) give_up("this integer needs more than 128 bits");
  return result;
}

Int multiply(Int a, Int b) { return checked(__builtin_mul_overflow(a, b, &a), a); }

Int power(Int base, Int exponent) {
  Int result = 1;
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 != 0) result = multiply(result, base);
    if (exponent > 1) base = multiply(base, base);
  }
  return result;
}

std::optional<Value> on_integers(std::string_view symbol, Int a, Int b) {
  if (symbol == "+") return checked(__builtin_add_overflow(a, b, &a), a);
  if (symbol == "-") return checked(__builtin_sub_overflow(a, b, &a), a);
  if (symbol == "*") return multiply(a, b);
  if (symbol == "&") return a & b;
  if (symbol == "|") return a | b;
  if (symbol == "^") return a ^ b;
  if (symbol == "**" && b >= 0) return power(a, b);
  if (symbol == "<<" || symbol == ">>") {
    if (b < 0) raise_error("ValueError", "the shift count is negative");
    return symbol == ">>" ? a >> std::min<Int>(b, int_bits) : a == 0 ? a : multiply(a, power(2, b));
  }
  if (symbol != "//" && symbol != "%") return std::nullopt;
  const bool rounds_down = a % b != 0 && (a < 0) != (b < 0);
  return symbol == "//" ? a / b - rounds_down : a % b + (rounds_down ? b : 0);
}

std::optional<Value> on_reals(std::string_view symbol, double a, double b) {
  if (symbol == "+") return a + b;
  if (symbol == "-") return a - b;
  if (symbol == "*") return a * b;
  if (symbol == "/") return a / b;
  if (symbol == "**") return std::pow(a, b);
  if (symbol != "//" && symbol != "%") return std::nullopt;
  double rest = std::fmod(a, b);
  if (rest != 0 && (rest < 0) != (b < 0)) rest += b;
  return symbol == "%" ? rest : std::round((a - rest) / b);
}

std::optional<Value> on_numbers(std::string_view symbol, const Value& a, const Value& b) {
  if ((symbol == "/" || symbol == "//" || symbol == "%") && !truth(b))
    raise_error("ZeroDivisionError", "division by zero");
  if (!a.is<double>() && !b.is<double>()) {
    if (std::optional<Value> result = on_integers(symbol, to_integer(a), to_integer(b))) {
      const bool is_logic = a.is<bool>() && b.is<bool>() && (symbol == "&" || symbol == "|" || symbol == "^");
      return is_logic ? truth(*result) : result;
    }
  }
  return on_reals(symbol, to_real(a), to_real(b));
}

bool is_ordered(const Value& value) {
  return value.is<Sequence>() && value.as<Sequence>()->kind != Sequence::Kind::set;
}

/// Strings, lists or tuples one after another, so many times over.
Value concatenate(const Values& pieces, Int times) {
  std::string text;
  Values items;
  for (const Value& piece : pieces) {
    if (piece.is<std::string>()) text += to_text(piece);
    if (piece.is<Sequence>()) llvm::append_range(items, items_of(piece));
  }
  const auto repeat = [&](auto& once) {
    const Int length = std::clamp<Int>(times, 0, limits::length + 1) * once.size();
    check_length(length);
    const std::size_t period = once.size();
    once.resize(static_cast<std::size_t>(length));
    for (std::size_t i = period; i < once.size(); ++i) once[i] = once[i - period];
    return std::move(once);
  };
  return pieces[0].is<std::string>() ? repeat(text) : make_sequence(pieces[0].as<Sequence>()->kind, repeat(items));
}

std::optional<Value> on_sequences(std::string_view symbol, const Value& a, const Value& b) {
  if (!is_ordered(a) && !a.is<std::string>()) return std::nullopt;
  if (symbol == "+" && (is_ordered(a) ? is_ordered(b) : b.is<std::string>())) return concatenate({a, b}, 1);
  if (symbol != "*" || !b.is_number()) return std::nullopt;
  return concatenate({a}, to_integer(b));
}

/// A member of an IntEnum counts as its number.
Value plain(const Value& value) {
  return value.is<Instance>() ? call_special(value, "__index__").value_or(value) : value;
}

bool contains(const Value& container, const Value& item) {
  if (container.is<std::string>()) return to_text(container).find(to_text(item)) != std::string::npos;
  if (const std::optional<Value> answer = call_special(container, "__contains__", {item})) return truth(*answer);
  if (item.is<RunTime>()) raise_error("TypeError", "`in` needs a compile-time value, but got a run-time {}", item);
  if (auto* dict = known(container).as<Dict>()) return dict->find(item) != nullptr;
  return std::ranges::any_of(items_of(container), [&](const Value& other) { return equal(item, other); });
}

/// On a command line, a string that has lost its quotes may name a function of the file.
void refuse_name_as_function(const Value& a, const Value& b) {
  const Function* function = wrapped_function(a);
  if (!function || !b.is_same(function->name)) return;
  give_up("this is the function {0}, and not the string '{0}'. To pass the string, put it in quotes", function->name);
}

}  // namespace

Value unary(std::string_view symbol, const Value& operand) {
  if (operand.is<RunTime>()) return trace_unary(symbol, operand);
  if (symbol == "not") return !truth(operand);
  if (operand.is<double>() && symbol != "~") return symbol == "-" ? -to_real(operand) : operand;
  const Int number = to_integer(operand);
  return symbol == "-" ? -number : symbol == "~" ? ~number : number;
}

Value binary(std::string_view symbol, const Value& a, const Value& b) {
  if (a.is<RunTime>() || b.is<RunTime>()) return trace_binary(symbol, a, b);
  const Value left = plain(known(a));
  const Value right = plain(known(b));
  std::optional<Value> result;
  if (left.is_number() && right.is_number()) result = on_numbers(symbol, left, right);
  if (!result) result = on_sequences(symbol, left, right);
  if (!result && symbol == "*") result = on_sequences(symbol, right, left);
  if (result) return *result;

  const std::string_view name = std::ranges::find(method_names, symbol, [](auto entry) { return entry.first; })->second;
  result = call_special(a, sformat("__{}__", name), {b});
  if (!result) result = call_special(b, sformat("__r{}__", name), {a});
  if (!result) raise_error("TypeError", "the operator {} cannot take {} and {}", symbol, a, b);
  return *result;
}

Value compare(std::string_view symbol, const Value& a, const Value& b) {
  if (symbol == "is" || symbol == "is not") return a.is_same(b) == (symbol == "is");
  if (symbol == "in" || symbol == "not in") return contains(b, a) == (symbol == "in");
  const bool is_equality = symbol == "==" || symbol == "!=";
  const bool has_none = a.is<None>() || b.is<None>();
  if ((a.is<RunTime>() || b.is<RunTime>()) && !(is_equality && has_none)) return trace_binary(symbol, a, b);
  if (is_equality && frame().is_jit()) refuse_name_as_function(a, b);
  if (is_equality) return equal(a, b) == (symbol == "==");
  const Value left = plain(a);
  const Value right = plain(b);
  return (symbol.starts_with('<') ? less(left, right) : less(right, left)) ||
         (symbol.ends_with('=') && equal(left, right));
}

}  // namespace tegula::python

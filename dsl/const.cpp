#include <tegula/const.h>

#include <optional>

#include "dsl/support/format.h"

namespace tegula {
namespace {

/// A long double holds every 64-bit integer and every double exactly.
std::optional<long double> as_number(const Const& value) {
  return std::visit(
      []<class T>(const T& held) -> std::optional<long double> {
        if constexpr (Number<T>) return held;
        return std::nullopt;
      },
      value.variant());
}

struct Speller {
  std::string operator()(None) const { return "None"; }
  std::string operator()(bool value) const { return value ? "True" : "False"; }
  std::string operator()(const std::string& text) const { return sformat("'{}'", text); }
  std::string operator()(const Expression& expression) const { return expression.text; }
  std::string operator()(const Const::Tuple& items) const { return sformat("({})", joined(items)); }
  std::string operator()(double value) const {
    const std::string text = sformat("{}", value);
    return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
  }
  std::string operator()(const auto& other) const { return sformat("{}", other); }
};

}  // namespace

std::uint64_t Const::integer(std::int64_t least, std::uint64_t most) const {
  const auto* plain = std::get_if<std::int64_t>(&value_);
  if (plain && *plain >= least && std::cmp_less_equal(*plain, most)) return *plain;
  const std::optional<long double> number = as_number(*this);
  if (!number || std::holds_alternative<double>(value_)) refuse(most == 1 ? "a boolean" : "an integer");
  if (*number < least || *number > most) refuse(sformat("an integer from {} to {}", least, most));
  return *number < 0 ? static_cast<std::int64_t>(*number) : static_cast<std::uint64_t>(*number);
}

double Const::real() const {
  const std::optional<long double> number = as_number(*this);
  if (!number) refuse("a number");
  return static_cast<double>(*number);
}

bool Const::equals(const Const& other) const {
  const std::optional<long double> number = as_number(*this);
  return number ? number == as_number(other) : value_ == other.value_;
}

bool Const::is_true() const { return !is_none() && !equals(0) && !equals("") && !equals(Tuple()); }

void Const::refuse(std::string_view wanted) const { fail("expected {}, but got {}", wanted, *this); }

Const detail::calculate(const Const& a, char symbol, const Const& b) {
  const auto apply = [symbol](auto x, auto y) { return symbol == '+' ? x + y : symbol == '-' ? x - y : x * y; };
  const double rounded = apply(a.as<double>(), b.as<double>());
  if (std::holds_alternative<double>(a.variant()) || std::holds_alternative<double>(b.variant())) return rounded;
  const long double exact = apply(*as_number(a), *as_number(b));
  if (exact < INT64_MIN || exact > UINT64_MAX) fail("{} {} {} does not fit in 64 bits", a, symbol, b);
  return exact < 0 ? Const(static_cast<std::int64_t>(exact)) : Const(static_cast<std::uint64_t>(exact));
}

std::string to_string(const Const& value) { return std::visit(Speller(), value.variant()); }

}  // namespace tegula

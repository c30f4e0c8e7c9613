// Values that are known when a kernel is compiled: Triton's `constexpr`.
#pragma once

#include <tegula/dtype.h>

#include <concepts>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#pragma GCC visibility push(default)
namespace tegula {

/// The type of `tl::none`, Python's None.
struct None {
  friend constexpr bool operator==(None, None) = default;
};

/// Python text that a loaded kernel evaluates in its own module. It stands for a value that C++ has no type for, such
/// as a `@triton.jit` function or a member of an enum: `"ACTIVATION"_a = tegula::Expression{"gelu"}`.
struct Expression {
  std::string text;

  friend bool operator==(const Expression&, const Expression&) = default;
};

/// A compile-time value: None, a boolean, an integer, a float, a dtype, a string, an Expression, or a tuple of those.
class Const {
 public:
  using Tuple = std::vector<Const>;
  /// An integer is held as uint64 only if it is too large for int64. Later releases may add alternatives at the end.
  using Variant = std::variant<None, bool, std::int64_t, std::uint64_t, double, DType, std::string, Expression, Tuple>;

  /// None.
  Const() = default;
  Const(None) {}
  Const(DType dtype) : value_(dtype) {}
  Const(const char* text) : value_(std::string(text)) {}
  Const(std::string text) : value_(std::move(text)) {}
  Const(Expression expression) : value_(std::move(expression)) {}
  Const(Tuple items) : value_(std::move(items)) {}
  template <Number T>
  Const(T number) : value_(hold(number)) {}

  /// What is held, for `std::holds_alternative` and its kin.
  const Variant& variant() const { return value_; }
  bool is_none() const { return std::holds_alternative<None>(value_); }
  /// As Python's `if` takes it: None, zero and anything empty are false.
  bool is_true() const;

  /// The value as a number, a DType, a string or a Tuple. Throws Error if it is something else, or does not fit.
  template <class T>
  decltype(auto) as() const {
    if constexpr (std::same_as<T, bool>) {
      return integer(0, 1) != 0;
    } else if constexpr (std::integral<T>) {
      return static_cast<T>(integer(std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
    } else if constexpr (std::floating_point<T>) {
      return static_cast<T>(real());
    } else if constexpr (std::same_as<T, DType>) {
      return DType(get<DType>("a dtype"));
    } else if constexpr (std::same_as<T, Tuple>) {
      return get<Tuple>("a tuple");
    } else {
      static_assert(std::convertible_to<std::string, T>, "a constant is a number, a DType, a string or a Const::Tuple");
      return get<std::string>("a string");
    }
  }

  /// As in Python, numbers are equal by value, whatever their types.
  template <std::convertible_to<Const> T>
  bool operator==(const T& other) const {
    return equals(other);
  }

 private:
  template <Number T>
  static Variant hold(T number) {
    if constexpr (std::same_as<T, bool>) {
      return number;
    } else if constexpr (std::floating_point<T>) {
      return static_cast<double>(number);
    } else {
      if (std::cmp_greater(+number, INT64_MAX)) return static_cast<std::uint64_t>(number);
      return static_cast<std::int64_t>(number);
    }
  }

  template <class T>
  const T& get(const char* wanted) const {
    if (const T* held = std::get_if<T>(&value_)) return *held;
    refuse(wanted);
  }

  std::uint64_t integer(std::int64_t least, std::uint64_t most) const;
  double real() const;
  bool equals(const Const& other) const;
  [[noreturn]] void refuse(std::string_view wanted) const;

  Variant value_;
};

namespace detail {
template <class A, class B>
concept ConstOperands = (std::same_as<A, Const> && (std::same_as<B, Const> || Number<B>)) ||
                        (Number<A> && std::same_as<B, Const>);

Const calculate(const Const& a, char symbol, const Const& b);
}  // namespace detail

/// As in Python, these give an integer between integers and otherwise a float. They throw Error if an operand is no
/// number, or if the result needs more than 64 bits.
template <class A, class B>
requires detail::ConstOperands<A, B> Const operator+(const A& a, const B& b) { return detail::calculate(a, '+', b); }
template <class A, class B>
requires detail::ConstOperands<A, B> Const operator-(const A& a, const B& b) { return detail::calculate(a, '-', b); }
template <class A, class B>
requires detail::ConstOperands<A, B> Const operator*(const A& a, const B& b) { return detail::calculate(a, '*', b); }
Const operator-(const std::same_as<Const> auto& x) { return x * -1; }

/// The value as Python would write it.
std::string to_string(const Const& value);

namespace language {
using tegula::Const;

/// Python's `None`.
inline constexpr None none;
/// Python's `float("inf")`.
inline constexpr double inf = std::numeric_limits<double>::infinity();
}  // namespace language

}  // namespace tegula
#pragma GCC visibility pop

// Functions of one element at a time. Those on floats compute fp16 and bf16 through fp32.
#pragma once

#include <tegula/tensor.h>

#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

#pragma GCC visibility push(default)
namespace tegula::language {

/// The options of `minimum`, `maximum` and `clamp`.
struct ExtremumOptions {
  /// Gives NaN if an operand is NaN. By default the other operand is taken.
  bool propagate_nan = false;
};

/// The options of `add`, `sub` and `mul`.
struct ArithmeticOptions {
  /// Whether debug mode checks the result for overflow.
  bool sanitize_overflow = true;
};

/// The operators `+`, `-` and `*`, for integers that are meant to wrap even in debug mode.
Tensor add(const Operand& a, const Operand& b, const ArithmeticOptions& options = {});
Tensor sub(const Operand& a, const Operand& b, const ArithmeticOptions& options = {});
Tensor mul(const Operand& a, const Operand& b, const ArithmeticOptions& options = {});

/// `x.to(dtype)`, for literals too.
Tensor cast(const Operand& x, DType dtype, const CastOptions& options = {});
/// a where the condition holds, and b elsewhere. Both are always evaluated.
Tensor where(const Operand& condition, const Operand& a, const Operand& b);
/// The lesser and the greater of two, and x brought into [low, high].
Tensor minimum(const Operand& a, const Operand& b, const ExtremumOptions& options = {});
Tensor maximum(const Operand& a, const Operand& b, const ExtremumOptions& options = {});
Tensor clamp(const Operand& x, const Operand& low, const Operand& high, const ExtremumOptions& options = {});

/// Python's `/`: integers are divided as fp32.
Tensor true_divide(const Operand& a, const Operand& b);
/// Divides floats quickly, to within 2 ulp.
Tensor fdiv(const Operand& a, const Operand& b);
/// Divides floats, rounding to nearest.
Tensor div_rn(const Operand& a, const Operand& b);
/// The high half of the unsigned product of two 32-bit or 64-bit integers.
Tensor umulhi(const Operand& a, const Operand& b);
/// `a * b + c`, rounded once.
Tensor fma(const Operand& a, const Operand& b, const Operand& c);
/// Python's `**`.
Tensor pow(const Operand& base, const Operand& exponent);

/// The magnitude of an integer or a float.
Tensor abs(const Operand& x);
/// Functions of floats, to the accuracy that docs/language.md states. `rsqrt` is 1 / sqrt(x).
Tensor ceil(const Operand& x);
Tensor cos(const Operand& x);
Tensor erf(const Operand& x);
Tensor exp(const Operand& x);
Tensor exp2(const Operand& x);
Tensor floor(const Operand& x);
Tensor log(const Operand& x);
Tensor log2(const Operand& x);
Tensor rsqrt(const Operand& x);
Tensor sigmoid(const Operand& x);
Tensor sin(const Operand& x);
Tensor sqrt(const Operand& x);
/// The square root, rounded to nearest.
Tensor sqrt_rn(const Operand& x);

/// `(a + b - 1) / b`: how many blocks of b cover a.
[[nodiscard]] Tensor cdiv(const Operand& a, const Operand& b);

// Between host numbers the rest give a host number, as Python does between constexprs. They throw Error for a divisor
// of 0, and for an integer result that needs more than 64 bits.

/// Python's `min` and `max`, except that a NaN loses.
template <Number A, Number B>
constexpr std::common_type_t<A, B> minimum(A a, B b) {
  return b < a || a != a ? b : a;
}

template <Number A, Number B>
constexpr std::common_type_t<A, B> maximum(A a, B b) {
  return b > a || a != a ? b : a;
}

/// Python's `**`: int64 between integers, and otherwise double.
template <Number A, Number B>
auto pow(A base, B exponent) {
  if constexpr (std::integral<A> && std::integral<B>) {
    const long double power = std::pow(static_cast<long double>(base), static_cast<long double>(exponent));
    if (std::cmp_less(+exponent, 0) || std::abs(power) > INT64_MAX)
      throw Error("pow: the result is not a 64-bit integer");
    return static_cast<std::int64_t>(power);
  } else {
    return std::pow(static_cast<double>(base), static_cast<double>(exponent));
  }
}

/// Python's `//` and `%`, which round down where C++ rounds towards zero.
[[nodiscard]] constexpr std::int64_t floor_divide(std::int64_t a, std::int64_t b) {
  if (b == 0) throw Error("the divisor is 0");
  if (a == INT64_MIN && b == -1) throw Error("the quotient is not a 64-bit integer");
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
}
[[nodiscard]] constexpr std::int64_t floor_mod(std::int64_t a, std::int64_t b) {
  if (b == 0) throw Error("the divisor is 0");
  const std::int64_t rest = b == -1 ? 0 : a % b;
  return rest != 0 && (a < 0) != (b < 0) ? rest + b : rest;
}

/// The least power of two that is at least n, or 0 if n is not positive.
[[nodiscard]] constexpr std::int64_t next_power_of_2(std::int64_t n) {
  if (n > INT64_MAX / 2 + 1) throw Error("next_power_of_2: the result is not a 64-bit integer");
  return n > 0 ? static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(n))) : 0;
}

/// `triton.cdiv`. In a grid function it takes `a["n"]` as it is.
[[nodiscard]] constexpr std::int64_t cdiv(std::int64_t a, std::int64_t b) {
  if (b == 0) throw Error("cdiv: the divisor is 0");
  return a > 0 ? floor_divide(a - 1, b) + 1 : floor_divide(a + b - 1, b);  // so that a large a cannot overflow
}

/// The same, in the operands' common type.
template <std::integral A, std::integral B>
[[nodiscard]] constexpr std::common_type_t<A, B> cdiv(A a, B b) {
  return static_cast<std::common_type_t<A, B>>(cdiv(static_cast<std::int64_t>(a), static_cast<std::int64_t>(b)));
}

}  // namespace tegula::language
#pragma GCC visibility pop

// The functions that the C library lacks. They compute in long double, whose spare bits absorb the errors of plain
// methods.
#include "runtime/cpu/libdevice_functions.h"

namespace tegula::cpu::libdevice {
namespace {

constexpr Wide pi = std::numbers::pi_v<Wide>;
constexpr Wide inv_sqrt_pi = std::numbers::inv_sqrtpi_v<Wide>;
constexpr Wide epsilon = std::numeric_limits<Wide>::epsilon();

/// Newton's method. `step` gives f(y) / f'(y). Near a root each step doubles the good bits.
Wide solve(Wide y, const auto& step) {
  for (Wide change = INFINITY; abs(change) > 0x1p-34L * abs(y);) y -= change = step(y);
  return y;
}

/// The modified Bessel function of order 0 or 1, by its power series, in which nothing cancels.
Wide modified_bessel(int order, Wide x) {
  constexpr Wide overflows_from = 720;
  if (abs(x) > overflows_from) return order == 0 ? INFINITY : x * INFINITY;
  Wide term = order == 0 ? 1 : x / 2;
  Wide sum = isnan(x) ? x : term;
  for (int k = 1; abs(term) > epsilon * abs(sum); ++k) sum += term *= x * x / (4 * k * (k + order));
  return sum;
}

}  // namespace

Wide lgamma(Wide x) {
  int sign = 0;  // std::lgamma would put it in a global
  return ::lgammal_r(x, &sign);
}

// The argument is reduced before it is multiplied by pi, which is exact.
Wide sinpi(Wide x) {
  const Wide turn = remainder(x, 2);
  const Wide folded = abs(turn) > 0.5L ? copysign(1, turn) - turn : turn;
  return folded == 0 ? copysign(0, x) : sin(pi * folded);
}

Wide cospi(Wide x) { return sin(pi * (0.5L - abs(remainder(x, 2)))); }

Wide erfcx(Wide x) {
  constexpr Wide series_from = 30;
  if (!(x >= series_from)) return exp(x * x) * erfc(x);
  Wide term = 1;
  Wide sum = 1;
  for (int k = 1; abs(term) > epsilon; ++k) sum += term *= (1 - 2 * k) / (2 * x * x);
  return sum * inv_sqrt_pi / x;
}

Wide erfinv(Wide x) {
  if (abs(x) > 0.5L) return copysign(erfcinv(1 - abs(x)), x);
  if (x == 0) return x;
  return solve(x, [x](Wide y) { return (erf(y) - x) * exp(y * y) / (2 * inv_sqrt_pi); });
}

Wide erfcinv(Wide x) {
  if (x > 1.5L) return -erfcinv(2 - x);
  if (x >= 0.5L) return erfinv(1 - x);
  if (x == 0) return INFINITY;
  // The logarithm of erfc is close to a parabola, where erfc itself is too flat to follow.
  return solve(sqrt(-log(x)), [x](Wide y) { return log(x / erfc(y)) * erfcx(y) / (2 * inv_sqrt_pi); });
}

Wide normcdfinv(Wide x) { return 0 - std::numbers::sqrt2_v<Wide> * erfcinv(2 * x); }
Wide cyl_bessel_i0(Wide x) { return modified_bessel(0, x); }
Wide cyl_bessel_i1(Wide x) { return modified_bessel(1, x); }

}  // namespace tegula::cpu::libdevice

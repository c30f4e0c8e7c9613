// The functions of libdevice under Triton's names, less the suffix of a rounding mode: they round as the thread does.
// One may give a wider type than its overload's, which the caller rounds to.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>

namespace tegula::cpu::libdevice {

using i32 = std::int32_t;
using u32 = std::uint32_t;
using i64 = std::int64_t;
using u64 = std::uint64_t;
using Wide = long double;

// Integers.

template <std::integral T>
auto as_unsigned(T x) {
  return static_cast<std::make_unsigned_t<T>>(x);
}

auto abs(std::integral auto x) { return x < 0 ? -as_unsigned(x) : as_unsigned(x); }
int clz(auto x) { return std::countl_zero(as_unsigned(x)); }
int ffs(auto x) { return x == 0 ? 0 : std::countr_zero(as_unsigned(x)) + 1; }
int popc(auto x) { return std::popcount(as_unsigned(x)); }
inline i64 hadd(i64 a, i64 b) { return (a + b) >> 1; }
inline i64 rhadd(i64 a, i64 b) { return (a + b + 1) >> 1; }
inline i64 sad(i64 a, i64 b, i64 c) { return std::abs(a - b) + c; }
i64 mul24(auto a, auto b) { return i64{a << 8 >> 8} * (b << 8 >> 8); }
auto mulhi(auto a, auto b) { return static_cast<__uint128_t>(a) * static_cast<__uint128_t>(b) >> (8 * sizeof(a)); }

u64 brev(auto x) {
  u64 reversed = 0;
  for (std::size_t bit = 0; bit < 8 * sizeof(x); ++bit) reversed = reversed << 1 | (x >> bit & 1);
  return reversed;
}

inline u32 byte_perm(u32 low, u32 high, u32 selectors) {
  const u64 bytes = u64{high} << 32 | low;
  u32 result = 0;
  for (int i = 0; i < 4; ++i) result |= (bytes >> 8 * (selectors >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}

// The bits of floats.

using std::copysign, std::isinf, std::isnan, std::ldexp, std::logb, std::nextafter, std::scalbn, std::signbit;

inline bool finitef(float x) { return std::isfinite(x); }
inline bool isfinited(double x) { return std::isfinite(x); }
inline float int_as_float(i32 x) { return std::bit_cast<float>(x); }
inline float uint_as_float(u32 x) { return std::bit_cast<float>(x); }
inline i32 float_as_int(float x) { return std::bit_cast<i32>(x); }
inline u32 float_as_uint(float x) { return std::bit_cast<u32>(x); }
inline double longlong_as_double(i64 x) { return std::bit_cast<double>(x); }
inline i64 double_as_longlong(double x) { return std::bit_cast<i64>(x); }
inline i64 double2hiint(double x) { return std::bit_cast<i64>(x) >> 32; }
inline i64 double2loint(double x) { return std::bit_cast<i64>(x); }
inline double hiloint2double(u32 high, u32 low) { return std::bit_cast<double>(u64{high} << 32 | low); }
auto abs(std::floating_point auto x) { return std::abs(x); }
int ilogb(auto x) { return x == 0 || isnan(x) ? INT32_MIN : std::ilogb(x); }

// Conversions.

/// A GPU saturates. It turns NaN into 0 if both types have 32 bits, and otherwise into the top bit alone.
template <class Integer, class Real>
Integer saturate(Real whole) {
  using Limits = std::numeric_limits<Integer>;
  if (isnan(whole)) return sizeof(Integer) + sizeof(Real) == 8 ? 0 : Integer{1} << (8 * sizeof(Integer) - 1);
  if (whole >= static_cast<Wide>(Limits::max())) return Limits::max();
  return whole <= static_cast<Wide>(Limits::min()) ? Limits::min() : static_cast<Integer>(whole);
}

inline i32 float2int(float x) { return saturate<i32>(std::nearbyint(x)); }
inline u32 float2uint(float x) { return saturate<u32>(std::nearbyint(x)); }
inline i64 float2ll(float x) { return saturate<i64>(std::nearbyint(x)); }
inline u64 float2ull(float x) { return saturate<u64>(std::nearbyint(x)); }
inline i32 double2int(double x) { return saturate<i32>(std::nearbyint(x)); }
inline u32 double2uint(double x) { return saturate<u32>(std::nearbyint(x)); }
inline i64 double2ll(double x) { return saturate<i64>(std::nearbyint(x)); }
inline u64 double2ull(double x) { return saturate<u64>(std::nearbyint(x)); }
i64 llrint(auto x) { return saturate<i64>(std::nearbyint(x)); }
i64 llround(auto x) { return saturate<i64>(std::round(x)); }

inline constexpr auto unchanged = [](auto x) { return x; };
inline constexpr auto int2float = unchanged, uint2float = unchanged, ll2float = unchanged, ull2float = unchanged;
inline constexpr auto int2double = unchanged, uint2double = unchanged, ll2double = unchanged;
/// clang's direct conversion subtracts, which makes -0 of 0 when it rounds down.
inline double ull2double(u64 x) {
  const volatile long double exact = x;
  return static_cast<double>(exact);
}
inline constexpr auto double2float = unchanged;

// Arithmetic.

using std::ceil, std::floor, std::nearbyint, std::rint, std::round, std::trunc;
using std::fdim, std::fma, std::fmod, std::hypot, std::remainder, std::sqrt;

auto add(auto a, auto b) { return a + b; }
auto sub(auto a, auto b) { return a - b; }
auto mul(auto a, auto b) { return a * b; }
auto div(auto a, auto b) { return a / b; }
auto rcp(auto x) { return 1 / x; }
inline float saturatef(float x) { return x > 0 ? std::min(x, 1.0F) : 0; }

inline Wide cbrt(Wide x) { return std::cbrt(x); }
inline Wide rcbrt(Wide x) { return 1 / cbrt(x); }
inline Wide rsqrt(Wide x) { return 1 / sqrt(x); }
inline Wide rhypot(Wide a, Wide b) { return 1 / hypot(a, b); }
inline Wide norm3d(Wide a, Wide b, Wide c) { return hypot(hypot(a, b), c); }
inline Wide rnorm3d(Wide a, Wide b, Wide c) { return 1 / norm3d(a, b, c); }
inline Wide norm4d(Wide a, Wide b, Wide c, Wide d) { return hypot(hypot(a, b), hypot(c, d)); }
inline Wide rnorm4d(Wide a, Wide b, Wide c, Wide d) { return 1 / norm4d(a, b, c, d); }

// Transcendental functions.

using std::acos, std::acosh, std::asin, std::asinh, std::atan, std::atan2, std::atanh;
using std::cos, std::cosh, std::sin, std::sinh, std::tan, std::tanh;
using std::erf, std::erfc, std::exp, std::exp2, std::expm1, std::log, std::log10, std::log1p, std::log2, std::pow;

inline double exp10(double x) { return pow(10, x); }
inline Wide tgamma(Wide x) { return std::tgamma(x); }
inline Wide normcdf(Wide x) { return erfc(-x / std::numbers::sqrt2_v<Wide>) / 2; }
inline Wide j0(Wide x) { return ::j0l(x); }
inline Wide j1(Wide x) { return ::j1l(x); }
inline Wide y0(Wide x) { return ::y0l(x); }
inline Wide y1(Wide x) { return ::y1l(x); }
inline Wide jn(int n, Wide x) { return n < 0 ? NAN : ::jnl(n, x); }
inline Wide yn(int n, Wide x) { return n < 0 ? NAN : ::ynl(n, x); }

Wide lgamma(Wide x);
Wide sinpi(Wide x);
Wide cospi(Wide x);
Wide erfinv(Wide x);
Wide erfcinv(Wide x);
Wide erfcx(Wide x);
Wide normcdfinv(Wide x);
Wide cyl_bessel_i0(Wide x);
Wide cyl_bessel_i1(Wide x);

// The fast functions are precise here, but keep the limits of their domains.

inline float fast_sinf(float x) { return sin(x); }
inline float fast_cosf(float x) { return cos(x); }
inline float fast_tanf(float x) { return tan(x); }
inline float fast_logf(float x) { return log(x); }
inline float fast_log2f(float x) { return log2(x); }
inline float fast_log10f(float x) { return log10(x); }
inline float fast_expf(float x) { return exp(x); }
inline double fast_exp10f(float x) { return exp10(x); }
inline double fast_powf(double base, double exponent) { return exp2(exponent * log2(base)); }
inline float fast_dividef(float a, float b) { return abs(b) > 0x1p126F ? a * copysign(0.0F, b) : a / b; }

}  // namespace tegula::cpu::libdevice

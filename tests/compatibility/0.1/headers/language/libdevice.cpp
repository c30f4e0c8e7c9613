#include <tegula/language/libdevice.h>

#include <cmath>
#include <numbers>

#include "probe.h"

namespace ld = tl::libdevice;
using std::numbers::pi;

Tensor doubles(double x) { return Tensor(1).to(tl::float64) * x; }
Tensor longs(std::int64_t x) { return Tensor(1).to(tl::int64) * x; }

// clang-format off
void as_in_the_c_library() {
#define ONE(name, x) expect(ld::name(floats({x})), {static_cast<double>(::name(x))});
  ONE(acos, .5) ONE(acosh, 2.) ONE(asin, .5) ONE(asinh, .5) ONE(atan, .5) ONE(atanh, .5) ONE(cbrt, .5) ONE(ceil, .5)
  ONE(cos, .5) ONE(cosh, .5) ONE(erf, .5) ONE(erfc, .5) ONE(exp, .5) ONE(exp10, .5) ONE(exp2, .5) ONE(expm1, .5)
  ONE(floor, 1.5) ONE(ilogb, 9.) ONE(j0, .5) ONE(j1, .5) ONE(lgamma, .5) ONE(llrint, 2.5) ONE(llround, 2.5)
  ONE(log, .5) ONE(log10, .5) ONE(log1p, .5) ONE(log2, .5) ONE(logb, 9.) ONE(nearbyint, 2.5) ONE(rint, 2.5)
  ONE(round, 2.5) ONE(sin, .5) ONE(sinh, .5) ONE(sqrt, .5) ONE(tan, .5) ONE(tanh, .5) ONE(tgamma, .5) ONE(trunc, -1.5)
  ONE(y0, .5) ONE(y1, .5)
#define TWO(name, a, b) expect(ld::name(a, b), {::name(a, b)});
  TWO(atan2, 1., 2.) TWO(copysign, 1., -2.) TWO(fdim, 5., 2.) TWO(fmod, 5., 3.) TWO(hypot, 3., 4.) TWO(jn, 2, .5)
  TWO(ldexp, 3., 2) TWO(pow, 3., .5) TWO(remainder, 5., 3.) TWO(scalbn, 3., 2) TWO(yn, 2, .5)
#define FAST(name) expect(ld::fast_##name##f(.5), {::name(.5)});
  FAST(cos) FAST(exp10) FAST(exp) FAST(log10) FAST(log2) FAST(log) FAST(sin) FAST(tan)
}
// clang-format on

void other_floats() {
  expect(ld::abs(-2.5), {2.5});
  expect(ld::cospi(0.25) + ld::sinpi(0.5), {std::cos(pi / 4) + 1});
  expect(ld::cyl_bessel_i0(0.5), {1.063483});
  expect(ld::cyl_bessel_i1(0.5), {0.257894});
  expect(ld::erfcinv(0.25), {0.813420});
  expect(ld::erfcx(0.5), {std::exp(0.25) * std::erfc(0.5)});
  expect(ld::erfinv(0.5), {0.476936});
  expect(ld::normcdf(0.5), {0.691462});
  expect(ld::normcdfinv(0.75), {0.674490});
  expect(ld::rcbrt(8.0) + ld::rsqrt(16.0) + ld::rsqrt_rn(64.0), {0.875});
  expect(ld::rcp64h(doubles(4)), {0.25});
  expect(ld::saturatef(floats({-1, 0.5, 1, 2})), {0, 0.5, 1, 1});
  expect(ld::fast_dividef(1.0, 4.0) + ld::fast_powf(3.0, 2.0), {9.25});
  expect(ld::nextafter(1.0, 2.0), {1 + 0x1p-23}, 0);
  expect(ld::fma(2.0, 3.0, 4.0), {10});
  expect(ld::norm3d(2.0, 3.0, 6.0) + ld::norm4d(1.0, 1.0, 1.0, 1.0), {9});
  expect(ld::rhypot(3.0, 4.0) + ld::rnorm3d(1.0, 2.0, 2.0) + ld::rnorm4d(1.0, 1.0, 1.0, 1.0), {0.2 + 1. / 3 + 0.5});

  const Tensor special = floats({-1, 0, 1, 1}) / floats({1, 0, 0, 1});
  expect(ld::isnan(special), {0, 1, 0, 0});
  expect(ld::isinf(special), {0, 0, 1, 0});
  expect(ld::finitef(special), {1, 0, 0, 1});
  expect(ld::isfinited(special.to(tl::float64)), {1, 0, 0, 1});
  expect(ld::signbit(floats({-1, 1})) != 0, {1, 0});
}

void bits() {
  expect(ld::brev(1 << 30), {2});
  expect(ld::clz(1) * 100 + ld::ffs(8) * 10 + ld::popc(7), {3143});
  expect(ld::hadd(1, 2) * 10 + ld::rhadd(1, 2), {12});
  expect(ld::mul24(3, 4) * 10 + ld::mulhi(1 << 30, 16), {124});
  expect(ld::sad(2, 7, Tensor(10).to(tl::uint32)), {15});
  expect(ld::byte_perm(0x11223344, 0, 0x4401), {0x4433});
  expect(ld::float_as_int(1.0) + ld::float_as_uint(0.0), {0x3f800000});
  expect(ld::int_as_float(0x3f800000) + ld::uint_as_float(Tensor(0x40000000).to(tl::uint32)), {3});
  expect(ld::double2hiint(doubles(1)) + ld::double2loint(doubles(1 + 0x1p-52)), {0x3ff00001});
  expect(ld::hiloint2double(0x3ff00000, 1), {1 + 0x1p-52}, 0);
  expect(ld::longlong_as_double(ld::double_as_longlong(doubles(1)) + 1), {1 + 0x1p-52}, 0);
  expect(ld::int2double_rn(-3) + ld::uint2double_rn(Tensor(5).to(tl::uint32)), {2});
}

// Each exact result lies between `low` and `high`, and nearer to `high`.
#define ROUNDED(name, low, high, ...)            \
  expect(ld::name##_rn(__VA_ARGS__), {high}, 0); \
  expect(ld::name##_rz(__VA_ARGS__), {low}, 0);  \
  expect(ld::name##_rd(__VA_ARGS__), {low}, 0);  \
  expect(ld::name##_ru(__VA_ARGS__), {high}, 0)

void rounding() {
  ROUNDED(add, 0x1p25, 0x1p25 + 4, 0x1p25, 3.0);
  ROUNDED(sub, 0x1p25, 0x1p25 + 4, 0x1p25, -3.0);
  ROUNDED(mul, 5793 * 5795 - 3, 5793 * 5795 + 1, 5793.0, 5795.0);
  ROUNDED(fma, 0x1p25, 0x1p25 + 4, 0x1p24, 2.0, 3.0);
  ROUNDED(div, 0x1.555554p-2, 0x1.555556p-2, 1.0, 3.0);
  ROUNDED(rcp, 0x1.555554p-2, 0x1.555556p-2, 3.0);
  ROUNDED(sqrt, 0x1.1e3778p1, 0x1.1e377ap1, 5.0);
  ROUNDED(float2int, 2, 3, 2.75);
  ROUNDED(float2uint, 2, 3, 2.75);
  ROUNDED(float2ll, 2, 3, 2.75);
  ROUNDED(float2ull, 2, 3, 2.75);
  ROUNDED(double2int, 2, 3, doubles(2.75));
  ROUNDED(double2uint, 2, 3, doubles(2.75));
  ROUNDED(double2ll, 2, 3, doubles(2.75));
  ROUNDED(double2ull, 2, 3, doubles(2.75));
  const Tensor past_fp32 = longs((1 << 25) + 3), past_fp64 = longs((1L << 54) + 3);
  ROUNDED(double2float, 0x1p25, 0x1p25 + 4, past_fp32.to(tl::float64));
  ROUNDED(int2float, 0x1p25, 0x1p25 + 4, past_fp32.to(tl::int32));
  ROUNDED(uint2float, 0x1p25, 0x1p25 + 4, past_fp32.to(tl::uint32));
  ROUNDED(ll2float, 0x1p25, 0x1p25 + 4, past_fp32);
  ROUNDED(ull2float, 0x1p25, 0x1p25 + 4, past_fp32.to(tl::uint64));
  ROUNDED(ll2double, 0x1p54, 0x1p54 + 4, past_fp64);
  ROUNDED(ull2double, 0x1p54, 0x1p54 + 4, past_fp64.to(tl::uint64));
}

int main() {
  run(as_in_the_c_library);
  run(other_floats);
  run(bits);
  run(rounding);
}

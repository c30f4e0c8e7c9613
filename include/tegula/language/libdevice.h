// CUDA's math library, under the names of Triton's `tl.extra.libdevice`: `tl::libdevice::tanh(x)` and so on.
// The operands' types choose an overload, and their shapes broadcast. fp16 and bf16 are computed through fp32.
#pragma once

#include <tegula/tensor.h>

// clang-format off
#define TEGULA_IN_EACH_MODE(X, name) X(name##_rn) X(name##_rz) X(name##_rd) X(name##_ru)

#define TEGULA_LIBDEVICE_OF_ONE(X)                                                                                    \
  X(abs) X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(brev) X(cbrt) X(ceil) X(clz) X(cos) X(cosh) X(cospi)    \
  X(cyl_bessel_i0) X(cyl_bessel_i1) X(double2hiint) X(double2loint) X(double_as_longlong) X(erf) X(erfc) X(erfcinv)   \
  X(erfcx) X(erfinv) X(exp) X(exp10) X(exp2) X(expm1) X(fast_cosf) X(fast_exp10f) X(fast_expf) X(fast_log10f)         \
  X(fast_log2f) X(fast_logf) X(fast_sinf) X(fast_tanf) X(ffs) X(finitef) X(float_as_int) X(float_as_uint) X(floor)    \
  X(ilogb) X(int2double_rn) X(int_as_float) X(isfinited) X(isinf) X(isnan) X(j0) X(j1) X(lgamma) X(llrint)            \
  X(llround) X(log) X(log10) X(log1p) X(log2) X(logb) X(longlong_as_double) X(nearbyint) X(normcdf) X(normcdfinv)     \
  X(popc) X(rcbrt) X(rcp64h) X(rint) X(round) X(rsqrt) X(rsqrt_rn) X(saturatef) X(signbit) X(sin) X(sinh) X(sinpi)    \
  X(sqrt) X(tan) X(tanh) X(tgamma) X(trunc) X(uint2double_rn) X(uint_as_float) X(y0) X(y1)                            \
  TEGULA_IN_EACH_MODE(X, double2float) TEGULA_IN_EACH_MODE(X, double2int) TEGULA_IN_EACH_MODE(X, double2ll)           \
  TEGULA_IN_EACH_MODE(X, double2uint) TEGULA_IN_EACH_MODE(X, double2ull) TEGULA_IN_EACH_MODE(X, float2int)            \
  TEGULA_IN_EACH_MODE(X, float2ll) TEGULA_IN_EACH_MODE(X, float2uint) TEGULA_IN_EACH_MODE(X, float2ull)               \
  TEGULA_IN_EACH_MODE(X, int2float) TEGULA_IN_EACH_MODE(X, ll2double) TEGULA_IN_EACH_MODE(X, ll2float)                \
  TEGULA_IN_EACH_MODE(X, rcp) TEGULA_IN_EACH_MODE(X, sqrt) TEGULA_IN_EACH_MODE(X, uint2float)                         \
  TEGULA_IN_EACH_MODE(X, ull2double) TEGULA_IN_EACH_MODE(X, ull2float)

#define TEGULA_LIBDEVICE_OF_TWO(X)                                                                                    \
  X(atan2) X(copysign) X(fast_dividef) X(fast_powf) X(fdim) X(fmod) X(hadd) X(hiloint2double) X(hypot) X(jn)          \
  X(ldexp) X(mul24) X(mulhi) X(nextafter) X(pow) X(remainder) X(rhadd) X(rhypot) X(scalbn) X(yn)                      \
  TEGULA_IN_EACH_MODE(X, add) TEGULA_IN_EACH_MODE(X, div) TEGULA_IN_EACH_MODE(X, mul) TEGULA_IN_EACH_MODE(X, sub)

#define TEGULA_LIBDEVICE_OF_THREE(X)                                                                                  \
  X(byte_perm) X(fma) X(norm3d) X(rnorm3d) X(sad) TEGULA_IN_EACH_MODE(X, fma)

#define TEGULA_LIBDEVICE_OF_FOUR(X) X(norm4d) X(rnorm4d)
// clang-format on

#pragma GCC visibility push(default)
namespace tegula::language::libdevice {

// One function for each name above, of as many operands as its list says. CUDA's libdevice guide defines them.

#define TEGULA_DECLARE(name) Tensor name(const Operand& x);
TEGULA_LIBDEVICE_OF_ONE(TEGULA_DECLARE)
#undef TEGULA_DECLARE

#define TEGULA_DECLARE(name) Tensor name(const Operand& a, const Operand& b);
TEGULA_LIBDEVICE_OF_TWO(TEGULA_DECLARE)
#undef TEGULA_DECLARE

#define TEGULA_DECLARE(name) Tensor name(const Operand& a, const Operand& b, const Operand& c);
TEGULA_LIBDEVICE_OF_THREE(TEGULA_DECLARE)
#undef TEGULA_DECLARE

#define TEGULA_DECLARE(name) Tensor name(const Operand& a, const Operand& b, const Operand& c, const Operand& d);
TEGULA_LIBDEVICE_OF_FOUR(TEGULA_DECLARE)
#undef TEGULA_DECLARE

}  // namespace tegula::language::libdevice
#pragma GCC visibility pop

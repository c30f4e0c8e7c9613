// The overloads of CUDA's math library. The emulator compiles this file with each kernel, so it includes nothing.
#pragma once

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off

/// X(Triton's name, its suffix for a rounding mode, CUDA's name, the signature). The types are Triton's, so some
/// unsigned results count as signed. No two overloads share CUDA's name.
#define TEGULA_LIBDEVICE_OVERLOADS(X) \
  TEGULA_LIBDEVICE_BITS(X) TEGULA_LIBDEVICE_ROUNDED(X) TEGULA_LIBDEVICE_FAST(X) TEGULA_LIBDEVICE_REAL(X)

#define TEGULA_LIBDEVICE_BITS(X)                                                                                    \
  X(abs, , abs, i32(i32))                        X(abs, , llabs, i64(i64))                                          \
  X(brev, , __brev, i32(i32))                    X(brev, , __brevll, i64(i64))                                      \
  X(clz, , __clz, i32(i32))                      X(clz, , __clzll, i32(i64))                                        \
  X(ffs, , __ffs, i32(i32))                      X(ffs, , __ffsll, i32(i64))                                        \
  X(popc, , __popc, i32(i32))                    X(popc, , __popcll, i32(i64))                                      \
  X(hadd, , __hadd, i32(i32, i32))               X(hadd, , __uhadd, u32(u32, u32))                                  \
  X(rhadd, , __rhadd, i32(i32, i32))             X(rhadd, , __urhadd, u32(u32, u32))                                \
  X(mul24, , __mul24, i32(i32, i32))             X(mul24, , __umul24, u32(u32, u32))                                \
  X(mulhi, , __mulhi, i32(i32, i32))             X(mulhi, , __umulhi, u32(u32, u32))                                \
  X(mulhi, , __mul64hi, i64(i64, i64))           X(mulhi, , __umul64hi, u64(u64, u64))                              \
  X(sad, , __sad, i32(i32, i32, u32))            X(sad, , __usad, u32(u32, u32, u32))                               \
  X(isnan, , __isnanf, bool(float))              X(isnan, , __isnan, bool(double))                                  \
  X(isinf, , __isinff, bool(float))              X(isinf, , __isinf, bool(double))                                  \
  X(finitef, , __finitef, bool(float))           X(isfinited, , __finite, bool(double))                             \
  X(signbit, , __signbitf, i32(float))           X(signbit, , __signbit, i32(double))                               \
  X(int_as_float, , __int_as_float, float(i32))  X(uint_as_float, , __uint_as_float, float(u32))                    \
  X(float_as_int, , __float_as_int, i32(float))  X(float_as_uint, , __float_as_uint, i32(float))                    \
  X(double2hiint, , __double2hiint, i32(double)) X(double2loint, , __double2loint, i32(double))                     \
  X(hiloint2double, , __hiloint2double, double(i32, i32))                                                           \
  X(longlong_as_double, , __longlong_as_double, double(i64))                                                        \
  X(double_as_longlong, , __double_as_longlong, i64(double))                                                        \
  X(byte_perm, , __byte_perm, i32(i32, i32, i32))

#define TEGULA_LIBDEVICE_ROUNDED(X)                                                                                 \
  TEGULA_LIBDEVICE_MODE(X, _rn) TEGULA_LIBDEVICE_MODE(X, _rz) TEGULA_LIBDEVICE_MODE(X, _rd)                         \
  TEGULA_LIBDEVICE_MODE(X, _ru) X(rsqrt, _rn, __frsqrt_rn, float(float))                                            \
  X(int2double, _rn, __int2double_rn, double(i32)) X(uint2double, _rn, __uint2double_rn, double(u32))

#define TEGULA_LIBDEVICE_MODE(X, m)                                                                                 \
  X(add, m, __fadd##m, float(float, float))         X(add, m, __dadd##m, double(double, double))                    \
  X(sub, m, __fsub##m, float(float, float))         X(sub, m, __dsub##m, double(double, double))                    \
  X(mul, m, __fmul##m, float(float, float))         X(mul, m, __dmul##m, double(double, double))                    \
  X(div, m, __fdiv##m, float(float, float))         X(div, m, __ddiv##m, double(double, double))                    \
  X(fma, m, __fmaf##m, float(float, float, float))  X(fma, m, __fma##m, double(double, double, double))             \
  X(rcp, m, __frcp##m, float(float))                X(rcp, m, __drcp##m, double(double))                            \
  X(sqrt, m, __fsqrt##m, float(float))              X(sqrt, m, __dsqrt##m, double(double))                          \
  X(float2int, m, __float2int##m, i32(float))       X(double2int, m, __double2int##m, i32(double))                  \
  X(float2uint, m, __float2uint##m, i32(float))     X(double2uint, m, __double2uint##m, i32(double))                \
  X(float2ll, m, __float2ll##m, i64(float))         X(double2ll, m, __double2ll##m, i64(double))                    \
  X(float2ull, m, __float2ull##m, i64(float))       X(double2ull, m, __double2ull##m, i64(double))                  \
  X(ll2float, m, __ll2float##m, float(i64))         X(ll2double, m, __ll2double##m, double(i64))                    \
  X(ull2float, m, __ull2float##m, float(u64))       X(ull2double, m, __ull2double##m, double(u64))                  \
  X(int2float, m, __int2float##m, float(i32))       X(uint2float, m, __uint2float##m, float(u32))                   \
  X(double2float, m, __double2float##m, float(double))

#define TEGULA_LIBDEVICE_FAST(X)                                                                                    \
  X(fast_sinf, , __sinf, float(float))         X(fast_cosf, , __cosf, float(float))                                 \
  X(fast_tanf, , __tanf, float(float))         X(fast_logf, , __logf, float(float))                                 \
  X(fast_log2f, , __log2f, float(float))       X(fast_log10f, , __log10f, float(float))                             \
  X(fast_expf, , __expf, float(float))         X(fast_exp10f, , __exp10f, float(float))                             \
  X(fast_powf, , __powf, float(float, float))  X(fast_dividef, , __fdividef, float(float, float))                   \
  X(saturatef, , __saturatef, float(float))

#define TEGULA_LIBDEVICE_REAL(X) TEGULA_LIBDEVICE_WIDTH(X, float, f) TEGULA_LIBDEVICE_WIDTH(X, double, )

/// The functions that come in both widths. `f` ends the names of those on float.
#define TEGULA_LIBDEVICE_WIDTH(X, T, f)                                                                             \
  X(acos, , acos##f, T(T))        X(asin, , asin##f, T(T))        X(atan, , atan##f, T(T))                          \
  X(acosh, , acosh##f, T(T))      X(asinh, , asinh##f, T(T))      X(atanh, , atanh##f, T(T))                        \
  X(cos, , cos##f, T(T))          X(sin, , sin##f, T(T))          X(tan, , tan##f, T(T))                            \
  X(cosh, , cosh##f, T(T))        X(sinh, , sinh##f, T(T))        X(tanh, , tanh##f, T(T))                          \
  X(cospi, , cospi##f, T(T))      X(sinpi, , sinpi##f, T(T))      X(atan2, , atan2##f, T(T, T))                     \
  X(exp, , exp##f, T(T))          X(exp2, , exp2##f, T(T))        X(exp10, , exp10##f, T(T))                        \
  X(log, , log##f, T(T))          X(log2, , log2##f, T(T))        X(log10, , log10##f, T(T))                        \
  X(expm1, , expm1##f, T(T))      X(log1p, , log1p##f, T(T))      X(pow, , pow##f, T(T, T))                         \
  X(sqrt, , sqrt##f, T(T))        X(cbrt, , cbrt##f, T(T))        X(hypot, , hypot##f, T(T, T))                     \
  X(rsqrt, , rsqrt##f, T(T))      X(rcbrt, , rcbrt##f, T(T))      X(rhypot, , rhypot##f, T(T, T))                   \
  X(erf, , erf##f, T(T))          X(erfc, , erfc##f, T(T))        X(normcdf, , normcdf##f, T(T))                    \
  X(erfinv, , erfinv##f, T(T))    X(erfcinv, , erfcinv##f, T(T))  X(normcdfinv, , normcdfinv##f, T(T))              \
  X(erfcx, , erfcx##f, T(T))      X(lgamma, , lgamma##f, T(T))    X(tgamma, , tgamma##f, T(T))                      \
  X(j0, , j0##f, T(T))            X(j1, , j1##f, T(T))            X(jn, , jn##f, T(i32, T))                         \
  X(y0, , y0##f, T(T))            X(y1, , y1##f, T(T))            X(yn, , yn##f, T(i32, T))                         \
  X(ceil, , ceil##f, T(T))        X(floor, , floor##f, T(T))      X(trunc, , trunc##f, T(T))                        \
  X(rint, , rint##f, T(T))        X(llrint, , llrint##f, i64(T))  X(nearbyint, , nearbyint##f, T(T))                \
  X(round, , round##f, T(T))      X(abs, , fabs##f, T(T))         X(llround, , llround##f, i64(T))                  \
  X(fdim, , fdim##f, T(T, T))     X(fmod, , fmod##f, T(T, T))     X(remainder, , remainder##f, T(T, T))             \
  X(logb, , logb##f, T(T))        X(ilogb, , ilogb##f, i32(T))    X(fma, , fma##f, T(T, T, T))                      \
  X(ldexp, , ldexp##f, T(T, i32))             X(scalbn, , scalbn##f, T(T, i32))                                     \
  X(copysign, , copysign##f, T(T, T))         X(nextafter, , nextafter##f, T(T, T))                                 \
  X(norm3d, , norm3d##f, T(T, T, T))          X(rnorm3d, , rnorm3d##f, T(T, T, T))                                  \
  X(norm4d, , norm4d##f, T(T, T, T, T))       X(rnorm4d, , rnorm4d##f, T(T, T, T, T))                               \
  X(cyl_bessel_i0, , cyl_bessel_i0##f, T(T))  X(cyl_bessel_i1, , cyl_bessel_i1##f, T(T))

// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

// Conversions and mathematics, with the GPU's results where C++ has none.
#pragma once

#include "base.h"

namespace tl {

#define TL_CONVERSIONS(T)                                                                     \
  inline float from_##T(T x) { return machine->widen(x, T##_format); }                        \
  inline T to_##T(float x) { return machine->narrow(x, T##_format, Rounding::nearest_even); } \
  inline T to_##T##_rtz(float x) { return machine->narrow(x, T##_format, Rounding::toward_zero); }

TL_CONVERSIONS(f16)
TL_CONVERSIONS(bf16)
TL_CONVERSIONS(e4m3)
TL_CONVERSIONS(e5m2)

inline void to_f16_pair(f16* to, float first, float second) { to[0] = to_f16(first), to[1] = to_f16(second); }
inline void to_bf16_pair(bf16* to, float first, float second) { to[0] = to_bf16(first), to[1] = to_bf16(second); }

inline float to_f32_rtz(double x) {
  const auto nearest = static_cast<float>(x);
  return __builtin_fabs(nearest) > __builtin_fabs(x) ? __builtin_nextafterf(nearest, 0) : nearest;
}

template <class T>
T saturate(double x, T least, T most) {
  if (__builtin_isnan(x)) return 0;
  if (x <= static_cast<double>(least)) return least;
  return x >= static_cast<double>(most) ? most : static_cast<T>(x);
}

inline u32 to_i32(double x) { return saturate<i32>(x, -__INT_MAX__ - 1, __INT_MAX__); }
inline u32 to_u32(double x) { return saturate<u32>(x, 0, ~0U); }
inline u64 to_i64(double x) { return saturate<i64>(x, -__LONG_LONG_MAX__ - 1, __LONG_LONG_MAX__); }
inline u64 to_u64(double x) { return saturate<u64>(x, 0, ~0ULL); }

inline u32 div(u32 a, u32 b) { return b == 0 ? ~0U : a / b; }
inline u64 div(u64 a, u64 b) { return b == 0 ? ~0ULL : a / b; }
inline u32 div(i32 a, i32 b) { return b == 0 ? ~0U : b == -1 ? -static_cast<u32>(a) : a / b; }
inline u64 div(i64 a, i64 b) { return b == 0 ? ~0ULL : b == -1 ? -static_cast<u64>(a) : a / b; }
inline u32 rem(u32 a, u32 b) { return b == 0 ? ~0U : a % b; }
inline u64 rem(u64 a, u64 b) { return b == 0 ? ~0ULL : a % b; }
inline u32 rem(i32 a, i32 b) { return b == 0 ? ~0U : b == -1 ? 0 : a % b; }
inline u64 rem(i64 a, i64 b) { return b == 0 ? ~0ULL : b == -1 ? 0 : a % b; }

template <class T>
T shl(T a, T b) {
  return b < 8 * sizeof(T) ? a << b : 0;
}

template <class T>
T shr(T a, T b) {
  constexpr int last = 8 * sizeof(T) - 1;
  return static_cast<u64>(b) <= last ? a >> b : a >> last >> 1;
}

inline u32 opaque(u32 x) { return x; }
inline u32 umulhi(u32 a, u32 b) { return static_cast<u64>(a) * b >> 32; }
inline u64 umulhi(u64 a, u64 b) { return static_cast<__uint128_t>(a) * b >> 64; }

template <class T>
T min(T a, T b) {
  return a < b ? a : b;
}

template <class T>
T max(T a, T b) {
  return a > b ? a : b;
}

/// The functions that are alike in both widths. `f` ends the names of C's functions on float.
/// The GPU's minimum and maximum ignore a NaN, and put -0 below +0.
#define TL_REAL_FUNCTIONS(T, f)                                                                        \
  inline T min(T a, T b) { return a == b ? (__builtin_signbit(a) ? a : b) : __builtin_fmin##f(a, b); } \
  inline T max(T a, T b) { return a == b ? (__builtin_signbit(a) ? b : a) : __builtin_fmax##f(a, b); } \
  inline T add_rn(T a, T b) { return a + b; }                                                          \
  inline T div(T a, T b) { return a / b; }                                                             \
  inline T div_rn(T a, T b) { return a / b; }                                                          \
  inline T rem(T a, T b) { return __builtin_fmod##f(a, b); }                                           \
  inline T pow(T a, T b) { return __builtin_pow##f(a, b); }                                            \
  inline T fma(T a, T b, T c) { return __builtin_fma##f(a, b, c); }                                    \
  inline T sqrt_rn(T x) { return __builtin_sqrt##f(x); }                                               \
  inline T abs(T x) { return __builtin_fabs##f(x); }                                                   \
  inline T ceil(T x) { return __builtin_ceil##f(x); }                                                  \
  inline T floor(T x) { return __builtin_floor##f(x); }                                                \
  inline T cos(T x) { return __builtin_cos##f(x); }                                                    \
  inline T sin(T x) { return __builtin_sin##f(x); }                                                    \
  inline T erf(T x) { return __builtin_erf##f(x); }                                                    \
  inline T log(T x) { return __builtin_log##f(x); }                                                    \
  inline T log2(T x) { return __builtin_log2##f(x); }

TL_REAL_FUNCTIONS(float, f)
TL_REAL_FUNCTIONS(double, )

/// What `.ftz` does to a subnormal number.
inline float flush(float x) { return abs(x) < __FLT_MIN__ ? __builtin_copysignf(0, x) : x; }

inline float exp(float x) { return __builtin_exp2f(x * 1.44269504F); }
inline float exp2(float x) { return flush(__builtin_exp2f(x)); }
inline float sqrt(float x) { return sqrt_rn(flush(x)); }
inline float rsqrt(float x) { return 1 / sqrt(x); }
inline double exp(double x) { return __builtin_exp(x); }
inline double exp2(double x) { return __builtin_exp2(x); }
inline double sqrt(double x) { return sqrt_rn(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }

}  // namespace tl

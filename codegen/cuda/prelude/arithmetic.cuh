// Arithmetic, named as the operations of the IR are.

/// div
// From a C++ division the compiler would conclude that the divisor is not zero.
TL_DEVICE u32 div(i32 a, i32 b) { u32 c; asm("div.s32 %0, %1, %2;" : "=r"(c) : "r"(a), "r"(b)); return c; }
TL_DEVICE u32 div(u32 a, u32 b) { u32 c; asm("div.u32 %0, %1, %2;" : "=r"(c) : "r"(a), "r"(b)); return c; }
TL_DEVICE u64 div(i64 a, i64 b) { u64 c; asm("div.s64 %0, %1, %2;" : "=l"(c) : "l"(a), "l"(b)); return c; }
TL_DEVICE u64 div(u64 a, u64 b) { u64 c; asm("div.u64 %0, %1, %2;" : "=l"(c) : "l"(a), "l"(b)); return c; }
TL_DEVICE float div(float a, float b) { float c; asm("div.full.f32 %0, %1, %2;" : "=f"(c) : "f"(a), "f"(b)); return c; }
TL_DEVICE double div(double a, double b) { return a / b; }

/// rem
TL_DEVICE u32 rem(i32 a, i32 b) { u32 c; asm("rem.s32 %0, %1, %2;" : "=r"(c) : "r"(a), "r"(b)); return c; }
TL_DEVICE u32 rem(u32 a, u32 b) { u32 c; asm("rem.u32 %0, %1, %2;" : "=r"(c) : "r"(a), "r"(b)); return c; }
TL_DEVICE u64 rem(i64 a, i64 b) { u64 c; asm("rem.s64 %0, %1, %2;" : "=l"(c) : "l"(a), "l"(b)); return c; }
TL_DEVICE u64 rem(u64 a, u64 b) { u64 c; asm("rem.u64 %0, %1, %2;" : "=l"(c) : "l"(a), "l"(b)); return c; }
TL_DEVICE float rem(float a, float b) { return ::fmodf(a, b); }
TL_DEVICE double rem(double a, double b) { return ::fmod(a, b); }

/// shl
template <class T> TL_DEVICE T shl(T a, T b) { return b < 8 * sizeof(T) ? a << b : 0; }

/// shr
template <class T> TL_DEVICE T shr(T a, T b) {
  constexpr int LAST = 8 * sizeof(T) - 1;
  return (u64)b <= LAST ? a >> b : a >> LAST >> 1;
}

/// umulhi
TL_DEVICE u32 umulhi(u32 a, u32 b) { return __umulhi(a, b); }
TL_DEVICE u64 umulhi(u64 a, u64 b) { return __umul64hi(a, b); }

/// opaque
// Gives x, in a way that ptxas cannot see through. On sm_90 and sm_100, ptxas 13.0 fuses two 32-bit maxima into one
// instruction and can lose an operand's negation on the way. It also negates 16 bits in 32 and does not wrap the
// result. So negations and extremes pass through here.
TL_DEVICE u32 opaque(u32 x) { asm("prmt.b32 %0, %0, 0, 0x3210;" : "+r"(x)); return x; }

/// min
template <class T> TL_DEVICE T min(T a, T b) { return sizeof(T) == 4 ? (T)opaque(a < b ? a : b) : a < b ? a : b; }
TL_DEVICE float min(float a, float b) { return ::fminf(a, b); }
TL_DEVICE double min(double a, double b) { return ::fmin(a, b); }

/// max
template <class T> TL_DEVICE T max(T a, T b) { return sizeof(T) == 4 ? (T)opaque(a > b ? a : b) : a > b ? a : b; }
TL_DEVICE float max(float a, float b) { return ::fmaxf(a, b); }
TL_DEVICE double max(double a, double b) { return ::fmax(a, b); }

/// add_rn
// Never fused with a multiplication.
TL_DEVICE float add_rn(float a, float b) { return __fadd_rn(a, b); }
TL_DEVICE double add_rn(double a, double b) { return __dadd_rn(a, b); }

/// div_rn
TL_DEVICE float div_rn(float a, float b) { return __fdiv_rn(a, b); }
TL_DEVICE double div_rn(double a, double b) { return a / b; }

/// exp
TL_DEVICE float exp(float x) { float y; asm("ex2.approx.f32 %0, %1;" : "=f"(y) : "f"(x * 1.44269504f)); return y; }
TL_DEVICE double exp(double x) { return ::exp(x); }

/// exp2
TL_DEVICE float exp2(float x) { float y; asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x)); return y; }
TL_DEVICE double exp2(double x) { return ::exp2(x); }

/// sqrt
TL_DEVICE float sqrt(float x) { float y; asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x)); return y; }
TL_DEVICE double sqrt(double x) { return ::sqrt(x); }

/// rsqrt
TL_DEVICE float rsqrt(float x) { float y; asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x)); return y; }
TL_DEVICE double rsqrt(double x) { return ::rsqrt(x); }

/// sqrt_rn
TL_DEVICE float sqrt_rn(float x) { return __fsqrt_rn(x); }
TL_DEVICE double sqrt_rn(double x) { return ::sqrt(x); }

/// abs
template <class T> TL_DEVICE T abs(T x) { return ::fabs(x); }

/// ceil
template <class T> TL_DEVICE T ceil(T x) { return ::ceil(x); }

/// floor
template <class T> TL_DEVICE T floor(T x) { return ::floor(x); }

/// cos
template <class T> TL_DEVICE T cos(T x) { return ::cos(x); }

/// sin
template <class T> TL_DEVICE T sin(T x) { return ::sin(x); }

/// erf
template <class T> TL_DEVICE T erf(T x) { return ::erf(x); }

/// log
template <class T> TL_DEVICE T log(T x) { return ::log(x); }

/// log2
template <class T> TL_DEVICE T log2(T x) { return ::log2(x); }

/// pow
template <class T> TL_DEVICE T pow(T a, T b) { return ::pow(a, b); }

/// fma
template <class T> TL_DEVICE T fma(T a, T b, T c) { return ::fma(a, b, c); }

// Casts that C++ lacks, or leaves undefined.

/// from_f16
TL_DEVICE float from_f16(f16 x) { float y; asm("cvt.f32.f16 %0, %1;" : "=f"(y) : "h"(x)); return y; }

/// to_f16
TL_DEVICE f16 to_f16(float x) { f16 y; asm("cvt.rn.f16.f32 %0, %1;" : "=h"(y) : "f"(x)); return y; }

/// to_f16_rtz
TL_DEVICE f16 to_f16_rtz(float x) { f16 y; asm("cvt.rz.f16.f32 %0, %1;" : "=h"(y) : "f"(x)); return y; }

/// from_bf16
TL_DEVICE float from_bf16(bf16 x) { return __uint_as_float((u32)x << 16); }

/// to_bf16
TL_DEVICE bf16 to_bf16(float x) {
#if __CUDA_ARCH__ >= 800
  u32 pair;  // The paired form runs on a faster unit than the single one.
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(0.0f), "f"(x));
  return (bf16)pair;
#else
  const u32 bits = __float_as_uint(x);
  return x != x ? 0x7fff : (bf16)((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
#endif
}

/// to_bf16_rtz
TL_DEVICE bf16 to_bf16_rtz(float x) { return x != x ? 0x7fff : (bf16)(__float_as_uint(x) >> 16); }

/// to_f16_pair
TL_DEVICE void to_f16_pair(f16* to, float first, float second) {
#if __CUDA_ARCH__ >= 800
  u32 pair;
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
  to[0] = (f16)pair, to[1] = (f16)(pair >> 16);
#else
  to[0] = to_f16(first), to[1] = to_f16(second);
#endif
}

/// to_bf16_pair
TL_DEVICE void to_bf16_pair(bf16* to, float first, float second) {
#if __CUDA_ARCH__ >= 800
  u32 pair;
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
  to[0] = (bf16)pair, to[1] = (bf16)(pair >> 16);
#else
  to[0] = to_bf16(first), to[1] = to_bf16(second);
#endif
}

/// to_fp8
// Saturates. The instruction came with sm_89, and only rounds to nearest.
template <int FRACTION, int BIAS, u32 LARGEST, bool NEAREST> TL_DEVICE u8 to_fp8(float x) {
  constexpr int CUT = 23 - FRACTION;
  const u32 bits = __float_as_uint(x) & 0x7fffffff;
  const u32 rounded = NEAREST ? bits + (1 << (CUT - 1)) - 1 + (bits >> CUT & 1) : bits;
  const u32 normal = (rounded >> CUT) - ((127 - BIAS) << FRACTION);
  const float steps = __uint_as_float(bits) * (1 << (BIAS - 1 + FRACTION));
  const u32 subnormal = NEAREST ? __float2uint_rn(steps) : __float2uint_rz(steps);
  const u32 magnitude = steps < (1 << FRACTION) ? subnormal : normal < LARGEST ? normal : LARGEST;
  return x != x ? 0x7f : (u8)(__float_as_uint(x) >> 31 << 7 | magnitude);
}

/// from_e4m3
TL_DEVICE float from_e4m3(e4m3 x) {
#if __CUDA_ARCH__ >= 890
  u32 pair;
  asm("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(pair) : "h"((u16)x));
  return from_f16((f16)pair);
#else
  return from_f16((x & 0x7f) == 0x7f ? 0x7fff : (x & 0x80) << 8 | (x & 0x7f) << 7) * 256;
#endif
}

/// to_e4m3
TL_DEVICE e4m3 to_e4m3(float x) {
#if __CUDA_ARCH__ >= 890
  u16 pair;
  asm("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %2;" : "=h"(pair) : "f"(0.0f), "f"(x));
  return (e4m3)pair;
#else
  return to_fp8<3, 7, 0x7e, true>(x);
#endif
}

/// to_e4m3_rtz
TL_DEVICE e4m3 to_e4m3_rtz(float x) { return to_fp8<3, 7, 0x7e, false>(x); }

/// from_e5m2
TL_DEVICE float from_e5m2(e5m2 x) { return from_f16(x << 8); }

/// to_e5m2
TL_DEVICE e5m2 to_e5m2(float x) {
#if __CUDA_ARCH__ >= 890
  u16 pair;
  asm("cvt.rn.satfinite.e5m2x2.f32 %0, %1, %2;" : "=h"(pair) : "f"(0.0f), "f"(x));
  return (e5m2)pair;
#else
  return to_fp8<2, 15, 0x7b, true>(x);
#endif
}

/// to_e5m2_rtz
TL_DEVICE e5m2 to_e5m2_rtz(float x) { return to_fp8<2, 15, 0x7b, false>(x); }

/// to_f32_rtz
TL_DEVICE float to_f32_rtz(double x) { return __double2float_rz(x); }

/// to_i32
// A C++ cast of a float that is out of range would be undefined.
TL_DEVICE u32 to_i32(float x) { return __float2int_rz(x); }
TL_DEVICE u32 to_i32(double x) { return __double2int_rz(x); }

/// to_u32
TL_DEVICE u32 to_u32(float x) { return __float2uint_rz(x); }
TL_DEVICE u32 to_u32(double x) { return __double2uint_rz(x); }

/// to_i64
TL_DEVICE u64 to_i64(float x) { return __float2ll_rz(x); }
TL_DEVICE u64 to_i64(double x) { return __double2ll_rz(x); }

/// to_u64
TL_DEVICE u64 to_u64(float x) { return __float2ull_rz(x); }
TL_DEVICE u64 to_u64(double x) { return __double2ull_rz(x); }

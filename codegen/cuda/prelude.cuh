// The device prelude: with the other .cuh files, every line of PTX that a kernel may need. Each paragraph defines the
// name on its `///` line, and a kernel gets only the paragraphs that it reaches. Integers are unsigned here, so that
// they wrap; `i32` and its kin appear only where the sign matters.

/// TL_DEVICE
#define TL_DEVICE __device__ __forceinline__

/// thread_id
TL_DEVICE u32 thread_id() { return threadIdx.x; }

/// fresh_thread_id
TL_DEVICE u32 fresh_thread_id() {
  u32 id;
  asm volatile("mov.u32 %0, %%tid.x;" : "=r"(id));
  return id;
}

/// program_id
TL_DEVICE u32 program_id(int axis) { return axis == 0 ? blockIdx.x : axis == 1 ? blockIdx.y : blockIdx.z; }

/// num_programs
TL_DEVICE u32 num_programs(int axis) { return axis == 0 ? gridDim.x : axis == 1 ? gridDim.y : gridDim.z; }

/// barrier
template <int THREADS> TL_DEVICE void barrier() {
  if constexpr (THREADS == 32) __syncwarp();
  else __syncthreads();
}

/// any_lane
TL_DEVICE bool any_lane(bool flag) { return __any_sync(~0u, flag); }

/// ballot
TL_DEVICE u32 ballot(bool flag) { return __ballot_sync(~0u, flag); }

/// TL_REDUX
// Defines name(x), which combines x over the warp. The instruction came with sm_80, and before it `both` combines two.
#if __CUDA_ARCH__ >= 800
#define TL_REDUX(name, T, operation, both)                                                 \
  TL_DEVICE T name(T x) {                                                                  \
    asm volatile("redux.sync." operation " %0, %0, 0xffffffff;" : "+r"(x));                \
    return x;                                                                              \
  }
#else
#define TL_REDUX(name, T, operation, both)                                                 \
  TL_DEVICE T name(T x) {                                                                  \
    for (int lanes = 1; lanes < 32; lanes *= 2) {                                          \
      const T y = __shfl_xor_sync(~0u, x, lanes);                                          \
      x = both;                                                                            \
    }                                                                                      \
    return x;                                                                              \
  }
#endif

/// redux_add
TL_REDUX(redux_add, u32, "add.u32", x + y)

/// redux_min
TL_REDUX(redux_min, i32, "min.s32", x < y ? x : y)
TL_REDUX(redux_min, u32, "min.u32", x < y ? x : y)

/// redux_max
TL_REDUX(redux_max, i32, "max.s32", x > y ? x : y)
TL_REDUX(redux_max, u32, "max.u32", x > y ? x : y)

/// redux_bit_and
TL_REDUX(redux_bit_and, u32, "and.b32", x & y)

/// redux_bit_or
TL_REDUX(redux_bit_or, u32, "or.b32", x | y)

/// redux_bit_xor
TL_REDUX(redux_bit_xor, u32, "xor.b32", x ^ y)

/// any_thread
TL_DEVICE bool any_thread(bool flag, int) { return __syncthreads_or(flag); }

/// shared_memory
extern __shared__ __align__(1024) u8 shared_bytes[];
template <class T> TL_DEVICE T* shared_memory(int offset) { return (T*)(shared_bytes + offset); }

/// in_shared
// The address as an instruction that names the shared space takes it.
template <class T> TL_DEVICE T* in_shared(T* address) { return (T*)__cvta_generic_to_shared(address); }

/// bit_cast
template <class To, class From> TL_DEVICE To bit_cast(From from) {
  union { From from; To to; } both = {from};
  return both.to;
}

/// Words
template <int BYTES> struct Word { using Type = u32; };
template <> struct Word<1> { using Type = u8; };
template <> struct Word<2> { using Type = u16; };
template <> struct Word<8> { using Type = u64; };
// N values packed into 32-bit registers. Loops would be inlined at each access, and slow the compiler down.
template <int N, class T> struct Words {
  static constexpr int SIZE = sizeof(T), BYTES = N * SIZE;
  using Bits = typename Word<SIZE>::Type;
  u32 w[4] = {};
  __device__ __forceinline__ explicit Words(const T* values) { pack(values); }
  template <int I = 0> __device__ __forceinline__ void pack(const T* values) {
    const Bits bits = bit_cast<Bits>(values[I]);
    if constexpr (SIZE == 8) w[2 * I] = (u32)bits, w[2 * I + 1] = (u32)(bits >> 32);
    else w[I * SIZE / 4] |= (u32)bits << I * SIZE % 4 * 8;
    if constexpr (I + 1 < N) pack<I + 1>(values);
  }
  template <int I = 0> __device__ __forceinline__ void unpack(T* values) const {
    if constexpr (SIZE == 8) values[I] = bit_cast<T>((u64)w[2 * I + 1] << 32 | w[2 * I]);
    else values[I] = bit_cast<T>((Bits)(w[I * SIZE / 4] >> I * SIZE % 4 * 8));
    if constexpr (I + 1 < N) unpack<I + 1>(values);
  }
};

/// shuffle
template <class T> TL_DEVICE T shuffle(T value, u32 lane) {
  Words<1, T> v(&value);
  v.w[0] = __shfl_sync(~0u, v.w[0], lane);
  if constexpr (sizeof(T) == 8) v.w[1] = __shfl_sync(~0u, v.w[1], lane);
  v.unpack(&value);
  return value;
}

/// shuffle_xor
template <class T> TL_DEVICE T shuffle_xor(T value, u32 lanes) {
  Words<1, T> v(&value);
  v.w[0] = __shfl_xor_sync(~0u, v.w[0], lanes);
  if constexpr (sizeof(T) == 8) v.w[1] = __shfl_xor_sync(~0u, v.w[1], lanes);
  v.unpack(&value);
  return value;
}

/// TL_IF_SET
#define TL_IF_SET(flag, instruction) "{ .reg .pred p; setp.ne.u32 p, " flag ", 0; @p " instruction "; }"

/// TL_LOAD
// Defines name<N>(values, address, mask), which overwrites N values if the mask is set.
#define TL_LOAD(name, how)                                                                                \
  template <int N, class T> TL_DEVICE void name(T* values, const T* address, bool mask) {                 \
    Words<N, T> v(values);                                                                                \
    if constexpr (v.BYTES == 16)                                                                          \
      asm volatile(TL_IF_SET("%5", "ld" how ".v4.b32 {%0, %1, %2, %3}, [%4]")                             \
                   : "+r"(v.w[0]), "+r"(v.w[1]), "+r"(v.w[2]), "+r"(v.w[3]) : "l"(address), "r"((u32)mask)); \
    else if constexpr (v.BYTES == 8)                                                                      \
      asm volatile(TL_IF_SET("%3", "ld" how ".v2.b32 {%0, %1}, [%2]")                                     \
                   : "+r"(v.w[0]), "+r"(v.w[1]) : "l"(address), "r"((u32)mask));                          \
    else if constexpr (v.BYTES == 4)                                                                      \
      asm volatile(TL_IF_SET("%2", "ld" how ".b32 %0, [%1]") : "+r"(v.w[0]) : "l"(address), "r"((u32)mask)); \
    else if constexpr (v.BYTES == 2)                                                                      \
      asm volatile(TL_IF_SET("%2", "ld" how ".u16 %0, [%1]") : "+r"(v.w[0]) : "l"(address), "r"((u32)mask)); \
    else                                                                                                  \
      asm volatile(TL_IF_SET("%2", "ld" how ".u8 %0, [%1]") : "+r"(v.w[0]) : "l"(address), "r"((u32)mask)); \
    v.unpack(values);                                                                                     \
  }

/// TL_STORE
// Defines name<N>(address, values, mask).
#define TL_STORE(name, how)                                                                               \
  template <int N, class T> TL_DEVICE void name(T* address, const T* values, bool mask) {                 \
    const Words<N, T> v(values);                                                                          \
    if constexpr (v.BYTES == 16)                                                                          \
      asm volatile(TL_IF_SET("%1", "st" how ".v4.b32 [%0], {%2, %3, %4, %5}")                             \
                   :: "l"(address), "r"((u32)mask), "r"(v.w[0]), "r"(v.w[1]), "r"(v.w[2]), "r"(v.w[3]));  \
    else if constexpr (v.BYTES == 8)                                                                      \
      asm volatile(TL_IF_SET("%1", "st" how ".v2.b32 [%0], {%2, %3}")                                     \
                   :: "l"(address), "r"((u32)mask), "r"(v.w[0]), "r"(v.w[1]));                            \
    else if constexpr (v.BYTES == 4)                                                                      \
      asm volatile(TL_IF_SET("%1", "st" how ".b32 [%0], %2") :: "l"(address), "r"((u32)mask), "r"(v.w[0])); \
    else if constexpr (v.BYTES == 2)                                                                      \
      asm volatile(TL_IF_SET("%1", "st" how ".u16 [%0], %2") :: "l"(address), "r"((u32)mask), "r"(v.w[0])); \
    else                                                                                                  \
      asm volatile(TL_IF_SET("%1", "st" how ".u8 [%0], %2") :: "l"(address), "r"((u32)mask), "r"(v.w[0])); \
  }

/// TL_ATOMIC
// Defines name(address, value, mask), which gives the old value or zero. `kind` is the constraint of T's registers.
#define TL_ATOMIC(name, T, kind, how, operation)                                  \
  TL_DEVICE T name(T* address, T value, bool mask) {                              \
    T old = 0;                                                                    \
    asm volatile(TL_IF_SET("%3", "atom" how "." operation " %0, [%1], %2")        \
                 : "+" kind(old) : "l"(address), kind(value), "r"((u32)mask));    \
    return old;                                                                   \
  }

/// TL_ATOMIC_CAS
// Defines name(address, expected, value, mask).
#define TL_ATOMIC_CAS(name, T, kind, how, operation)                                              \
  TL_DEVICE T name(T* address, T expected, T value, bool mask) {                                  \
    T old = 0;                                                                                    \
    asm volatile(TL_IF_SET("%4", "atom" how "." operation " %0, [%1], %2, %3")                    \
                 : "+" kind(old) : "l"(address), kind(expected), kind(value), "r"((u32)mask));    \
    return old;                                                                                   \
  }

/// TL_ATOMIC_ADD_BF16
// As TL_ATOMIC. The instruction came with sm_90.
#if __CUDA_ARCH__ >= 900
#define TL_ATOMIC_ADD_BF16 TL_ATOMIC
#else
#define TL_ATOMIC_ADD_BF16(name, T, kind, how, operation)                                   \
  TL_ATOMIC_CAS(name##_swap, T, kind, how, "cas.b16")                                       \
  TL_DEVICE T name(T* address, T value, bool mask) {                                        \
    for (T old = 0, seen;; old = seen) {                                                    \
      seen = name##_swap(address, old, to_bf16(from_bf16(old) + from_bf16(value)), mask);   \
      if (seen == old) return old;                                                          \
    }                                                                                       \
  }
#endif

/// TL_ADD_VECTOR
// Defines name<N>(address, values, mask), which adds atomically to N floats, or to pairs of them. It came with sm_90.
#define TL_ADD_VECTOR(name, how, add, type)                                                                  \
  template <int N, class T> TL_DEVICE void name(T* address, const T* values, bool mask) {                    \
    Words<N, T> v(values);                                                                                   \
    if constexpr (v.BYTES == 16)                                                                             \
      asm volatile(TL_IF_SET("%5", "atom" how add ".v4" type " {%0, %1, %2, %3}, [%4], {%0, %1, %2, %3}")    \
                   : "+r"(v.w[0]), "+r"(v.w[1]), "+r"(v.w[2]), "+r"(v.w[3]) : "l"(address), "r"((u32)mask)); \
    else if constexpr (v.BYTES == 8)                                                                         \
      asm volatile(TL_IF_SET("%3", "atom" how add ".v2" type " {%0, %1}, [%2], {%0, %1}")                    \
                   : "+r"(v.w[0]), "+r"(v.w[1]) : "l"(address), "r"((u32)mask));                             \
    else                                                                                                     \
      asm volatile(TL_IF_SET("%2", "atom" how add type " %0, [%1], %0")                                      \
                   : "+r"(v.w[0]) : "l"(address), "r"((u32)mask));                                           \
  }

/// TL_FENCE
// Defines name(). A fence for just one side came with sm_90 and CUDA 12.8.
#if __CUDA_ARCH__ >= 900 && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
#define TL_FENCE(name, order, scope) TL_DEVICE void name() { asm volatile("fence." order "." scope ";" ::: "memory"); }
#else
#define TL_FENCE(name, order, scope) TL_DEVICE void name() { asm volatile("fence.acq_rel." scope ";" ::: "memory"); }
#endif

/// Vector
// The same bytes as Words, for one access.
template <int BYTES> struct alignas(BYTES) Vector {
  static constexpr int COUNT = (BYTES + 3) / 4;
  typename Word<BYTES / COUNT>::Type w[COUNT];
};

/// load_shared
template <int N, class T> TL_DEVICE void load_shared(T* values, const T* address, bool mask) {
  if (!mask) return;
  Words<N, T> v(values);
  const Vector<v.BYTES> vector = *(const Vector<v.BYTES>*)address;
#pragma unroll
  for (int i = 0; i < vector.COUNT; ++i) v.w[i] = vector.w[i];
  v.unpack(values);
}

/// store_shared
template <int N, class T> TL_DEVICE void store_shared(T* address, const T* values, bool mask) {
  const Words<N, T> v(values);
  Vector<v.BYTES> vector;
#pragma unroll
  for (int i = 0; i < vector.COUNT; ++i) vector.w[i] = v.w[i];
  if (mask) *(Vector<v.BYTES>*)address = vector;
}

/// atomic_add_shared
TL_DEVICE u32 atomic_add_shared(u32* address, u32 value, bool mask) { return mask ? atomicAdd(address, value) : 0; }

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

/// print
template <class... A> __device__ __noinline__ void print(const char* format, A... values) { printf(format, values...); }

/// stop
// The first thread to fail explains, and the others give it time to.
__device__ u32 failures;
template <class... A> __device__ __noinline__ void stop(const char* file, int line, const char* format, A... values) {
  if (atomicAdd(&failures, 1) == 0) {
    printf(format, values...);
    printf("\n");
    __assertfail("a check of debug mode", file, line, "", 1);
  }
  for (int i = 0; i < 1000; ++i) __nanosleep(1000000);
  __trap();
}

/// globaltimer
TL_DEVICE u64 globaltimer() { u64 now; asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now) :: "memory"); return now; }

/// smid
TL_DEVICE u32 smid() { u32 id; asm("mov.u32 %0, %%smid;" : "=r"(id)); return id; }

/// gdc_wait
TL_DEVICE void gdc_wait() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/// gdc_launch_dependents
TL_DEVICE void gdc_launch_dependents() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

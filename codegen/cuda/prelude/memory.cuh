// Loads, stores, atomics and fences.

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

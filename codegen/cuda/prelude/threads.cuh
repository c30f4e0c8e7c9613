// A thread's place in its program, and what the lanes of a warp do together.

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

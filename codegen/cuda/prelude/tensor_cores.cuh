// Tiles in shared memory, and the instructions of a dot.

/// shared_address
TL_DEVICE u32 shared_address(const void* pointer) { return (u32)__cvta_generic_to_shared(pointer); }

/// copy_async
// If `active`, starts to copy N values to shared memory, or to write zeros there if the mask is clear.
template <int N, class T> TL_DEVICE void copy_async(T* to, const T* from, bool mask, bool active) {
  constexpr int BYTES = N * sizeof(T);
  const u32 read = mask ? BYTES : 0;
  if (!active) return;
  if constexpr (BYTES == 16)
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" :: "r"(shared_address(to)), "l"(from), "r"(read));
  else
    asm volatile("cp.async.ca.shared.global [%0], [%1], %3, %2;" :: "r"(shared_address(to)), "l"(from), "r"(read), "n"(BYTES));
}

/// commit_copies
// Makes a group of the copies that this thread has started since the last one.
TL_DEVICE void commit_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }

/// await_copies
// Waits until all of this thread's groups have landed but the last PENDING.
template <int PENDING> TL_DEVICE void await_copies() { asm volatile("cp.async.wait_group %0;" :: "n"(PENDING) : "memory"); }

/// publish_tiles
// Lets wgmma see this thread's stores to shared memory, after the next barrier.
TL_DEVICE void publish_tiles() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

/// TL_LOAD_MATRICES
// Defines name<N>(values, row, true). A warp reads 1, 2 or 4 matrices of 8 x 16 bytes, whose rows its lanes point to.
#define TL_LOAD_MATRICES(name, how)                                                                        \
  template <int N, class T> TL_DEVICE void name(T* values, const T* row, bool) {                           \
    Words<N, T> v(values);                                                                                 \
    if constexpr (v.BYTES == 16)                                                                           \
      asm volatile("ldmatrix.sync.aligned.m8n8.x4" how ".shared.b16 {%0, %1, %2, %3}, [%4];"               \
                   : "=r"(v.w[0]), "=r"(v.w[1]), "=r"(v.w[2]), "=r"(v.w[3]) : "r"(shared_address(row)) : "memory"); \
    else if constexpr (v.BYTES == 8)                                                                       \
      asm volatile("ldmatrix.sync.aligned.m8n8.x2" how ".shared.b16 {%0, %1}, [%2];"                       \
                   : "=r"(v.w[0]), "=r"(v.w[1]) : "r"(shared_address(row)) : "memory");                    \
    else                                                                                                   \
      asm volatile("ldmatrix.sync.aligned.m8n8.x1" how ".shared.b16 {%0}, [%1];"                           \
                   : "=r"(v.w[0]) : "r"(shared_address(row)) : "memory");                                  \
    v.unpack(values);                                                                                      \
  }

/// multiply_add
// One product of a dot that uses no tensor core.
template <class T> TL_DEVICE void multiply_add(T* sum, const T* a, const T* b) { *sum += *a * *b; }

/// TL_MMA
// Defines name(sums, a, b): a warp adds the product of 16 rows and 8 columns, 32 bytes deep, to four sums a thread.
#define TL_MMA(name, T, kind, instruction)                                                        \
  TL_DEVICE void name(T* d, const u32* a, const u32* b) {                                         \
    asm("mma.sync.aligned." instruction " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
        : "+" kind(d[0]), "+" kind(d[1]), "+" kind(d[2]), "+" kind(d[3])                          \
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));                      \
  }

/// mma_f64
// The same for fp64. Before sm_90 it takes two instructions of 8 rows.
TL_DEVICE void mma_f64(double* d, const double* a, const double* b) {
#if __CUDA_ARCH__ >= 900
  asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
      : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3]) : "d"(a[0]), "d"(a[1]), "d"(b[0]));
#else
#pragma unroll
  for (int i = 0; i < 2; ++i)
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+d"(d[2 * i]), "+d"(d[2 * i + 1]) : "d"(a[i]), "d"(b[0]));
#endif
}

/// descriptor
// Tells wgmma of an operand in swizzled rows of ROW bytes, with PANEL bytes between the pieces of a longer row.
template <int ROW, int PANEL> TL_DEVICE u64 descriptor(const void* start) {
  constexpr u64 SWIZZLE = ROW == 128 ? 1 : ROW == 64 ? 2 : 3;
  return (shared_address(start) & 0x3ffff) >> 4 | (u64)(PANEL >> 4) << 16 | (u64)(8 * ROW >> 4) << 32 | SWIZZLE << 62;
}

/// pin
// Keeps the compiler from moving any use or change of these registers past this point.
template <int N> TL_DEVICE void pin(float (&x)[N]) {
#pragma unroll
  for (int i = 0; i < N; ++i) asm volatile("" : "+f"(x[i]) :: "memory");
}
template <int N> TL_DEVICE void pin(u32 (&x)[N]) {
#pragma unroll
  for (int i = 0; i < N; ++i) asm volatile("" : "+r"(x[i]) :: "memory");
}

/// renew
// As `pin`, and gives the values new names in the PTX. If two wgmmas write one name, ptxas 12.8 and 13.0 take what is
// computed from it after the second for what was computed before. The moves themselves cost nothing.
template <int N> TL_DEVICE void renew(float (&x)[N]) {
#pragma unroll
  for (int i = 0; i < N; ++i) asm volatile("mov.b32 %0, %1;" : "=f"(x[i]) : "f"(x[i]) : "memory");
}
template <int N> TL_DEVICE void renew(u32 (&x)[N]) {
#pragma unroll
  for (int i = 0; i < N; ++i) asm volatile("mov.b32 %0, %1;" : "=r"(x[i]) : "r"(x[i]) : "memory");
}

/// hold
// A use of these registers that never runs, though ptxas cannot know that. Without it, ptxas 12.8 to 13.2 may overwrite
// an operand of wgmma that a loop needs again.
template <int N> TL_DEVICE void hold(const u32 (&x)[N]) {
#pragma unroll
  for (int i = 0; i < N; i += 4)
    asm volatile("{ .reg .pred p; .reg .u32 s; mov.u32 s, %%dynamic_smem_size; setp.eq.u32 p, s, -1; @p st.shared.v4.b32 [s], {%0, %1, %2, %3}; }"
                 :: "r"(x[i]), "r"(x[i + 1]), "r"(x[i + 2]), "r"(x[i + 3]) : "memory");
}

/// begin_products
TL_DEVICE void begin_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }

/// commit_products
TL_DEVICE void commit_products() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

/// await_products
template <int PENDING> TL_DEVICE void await_products() { asm volatile("wgmma.wait_group.sync.aligned %0;" :: "n"(PENDING) : "memory"); }

/// TL_SUMS
// Binds the first 4, 8, ... 128 of `d`, from d[i] on.
#define TL_SUMS4(k, i) "+" k(d[i]), "+" k(d[i + 1]), "+" k(d[i + 2]), "+" k(d[i + 3])
#define TL_SUMS8(k, i) TL_SUMS4(k, i), TL_SUMS4(k, i + 4)
#define TL_SUMS16(k, i) TL_SUMS8(k, i), TL_SUMS8(k, i + 8)
#define TL_SUMS32(k, i) TL_SUMS16(k, i), TL_SUMS16(k, i + 16)
#define TL_SUMS64(k, i) TL_SUMS32(k, i), TL_SUMS32(k, i + 32)
#define TL_SUMS128(k, i) TL_SUMS64(k, i), TL_SUMS64(k, i + 64)

/// TL_WGMMA
// Defines name(sums, a, b, adds): four warps start a product of 64 rows, 32 bytes deep, which adds to COUNT sums a thread
// or replaces them (TL_SUMS binds them). `a` and `b` are descriptors. `operands` and `flag` number the arguments after the sums.
#define TL_WGMMA(name, T, kind, COUNT, instruction, immediates, operands, flag)                            \
  TL_DEVICE void name(T* d, u64 a, u64 b, bool adds) {                                                     \
    asm volatile("{ .reg .pred p; setp.ne.u32 p, " flag ", 0; wgmma.mma_async.sync.aligned." instruction " " \
                 operands ", p" immediates "; }" : TL_SUMS##COUNT(kind, 0) : "l"(a), "l"(b), "r"((u32)adds)); \
  }

/// TL_WGMMA_FROM_REGISTERS
// The same with `a` in four registers. It too binds its sums by TL_SUMS and its kin.
#define TL_WGMMA_FROM_REGISTERS(name, T, kind, COUNT, instruction, immediates, operands, flag)             \
  TL_DEVICE void name(T* d, const u32* a, u64 b, bool adds) {                                              \
    asm volatile("{ .reg .pred p; setp.ne.u32 p, " flag ", 0; wgmma.mma_async.sync.aligned." instruction " " \
                 operands ", p" immediates "; }" : TL_SUMS##COUNT(kind, 0)                                 \
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b), "r"((u32)adds));                    \
  }

// Stands in for codegen/cuda/tensor_cores.cuh. The emulator does the work, since kernels are not optimised.
#pragma once

#include "accesses.h"
#include "base.h"

namespace tl {

inline u32 shared_address(const void* pointer) {
  return first_shared_address + (static_cast<const u8*>(pointer) - machine->shared_memory());
}

template <int N, class T>
void copy_async(T* to, const T* from, bool mask, bool active, Site at = here()) {
  constexpr int bytes = vector_bytes<N, T>();
  static_assert(bytes >= 4, "cp.async moves 4, 8 or 16 bytes");
  if (active) machine->tensor_cores->copy_async(to, from, bytes, mask, at);
}

inline void commit_copies() { machine->tensor_cores->commit_copies(); }

template <int PENDING>
void await_copies() {
  machine->tensor_cores->await_copies(PENDING);
}

inline void publish_tiles() { machine->tensor_cores->publish_tiles(); }

template <class T>
void multiply_add(T* sum, const T* a, const T* b) {
  *sum += *a * *b;
}

template <int ROW, int PANEL>
u64 descriptor(const void* start) {
  static_assert((ROW == 32 || ROW == 64 || ROW == 128) && PANEL % 16 == 0);
  constexpr u64 swizzle = 8 - __builtin_ctz(ROW), leading_offset = PANEL / 16, stride_offset = 8 * ROW / 16;
  return swizzle << 62 | stride_offset << 32 | leading_offset << 16 | shared_address(start) % (1 << 18) / 16;
}

template <int N>
void pin(float (&)[N]) {}

template <int N>
void pin(u32 (&)[N]) {}

template <class T, int N>
void renew(T (&sums)[N]) {
  pin(sums);
}

template <int N>
void hold(const u32 (&)[N]) {}

#define TL_CALLER (Caller{__builtin_return_address(0), at})

inline void begin_products(Site at = here()) { machine->tensor_cores->begin_products(TL_CALLER); }
inline void commit_products(Site at = here()) { machine->tensor_cores->commit_products(TL_CALLER); }

template <int PENDING>
void await_products(Site at = here()) {
  machine->tensor_cores->await_products(PENDING, TL_CALLER);
}

inline void mma_f64(double* d, const double* a, const double* b, Site at = here()) {
  machine->tensor_cores->mma_f64({d, a, b}, TL_CALLER);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TL_LOAD_MATRICES(name, how)                                                      \
  template <int N, class T>                                                              \
  void name(T* values, const T* row, bool, Site at = here()) {                           \
    constexpr int bytes = vector_bytes<N, T>();                                          \
    constexpr bool transposed = contains(how, ".trans");                                 \
    static_assert(bytes >= 4, "ldmatrix fills whole registers");                         \
    machine->tensor_cores->load_matrices(values, row, bytes / 4, transposed, TL_CALLER); \
  }

#define TL_MMA(name, T, kind, instruction)                               \
  inline void name(T* d, const u32* a, const u32* b, Site at = here()) { \
    machine->tensor_cores->mma(instruction, {d, a, b}, TL_CALLER);       \
  }

#define TL_WGMMA(name, T, kind, COUNT, instruction, immediates, operands, flag)                                 \
  inline void name(T* d, u64 a, u64 b, bool adds, Site at = here()) {                                           \
    machine->tensor_cores->wgmma(instruction, immediates, COUNT, {d, nullptr, nullptr, a, b, adds}, TL_CALLER); \
  }

#define TL_WGMMA_FROM_REGISTERS(name, T, kind, COUNT, instruction, immediates, operands, flag)            \
  inline void name(T* d, const u32* a, u64 b, bool adds, Site at = here()) {                              \
    machine->tensor_cores->wgmma(instruction, immediates, COUNT, {d, a, nullptr, 0, b, adds}, TL_CALLER); \
  }
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace tl

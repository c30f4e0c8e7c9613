// Stands in for codegen/cuda/prelude, name for name and with the same signatures.
#pragma once

#include "accesses.h"
#include "arithmetic.h"
#include "base.h"
#include "copiers.h"
#include "libdevice.h"
#include "reports.h"
#include "tensor_cores.h"

namespace tl {

inline u32 thread_id() { return machine->thread_id(); }
inline u32 fresh_thread_id() { return thread_id(); }
inline u32 program_id(int axis) { return machine->program_id(axis); }
inline u32 num_programs(int axis) { return machine->num_programs(axis); }

// Kernels are compiled without optimisation, so a return address stands for one call in the text.

template <int THREADS>
void barrier(Site at = here()) {
  machine->barrier(THREADS, 0, __builtin_return_address(0), at);
}

inline bool any_thread(bool flag, int threads, Site at = here()) {
  return machine->any_thread(flag, threads, 0, __builtin_return_address(0), at);
}

template <class T, class Combine>
T across_warp(T x, const void* call, Site at, Combine both) {
  for (u32 lanes = 1; lanes < 32; lanes *= 2)
    x = both(x, from_bits<T>(machine->shuffle(to_bits(x), thread_id() ^ lanes, call, at)));
  return x;
}

inline bool any_lane(bool flag, Site at = here()) {
  return across_warp(flag, __builtin_return_address(0), at, [](bool x, bool y) { return x || y; });
}

inline u32 ballot(bool flag, Site at = here()) {
  return across_warp(u32{flag} << thread_id() % 32, __builtin_return_address(0), at,
                     [](u32 x, u32 y) { return x | y; });
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TL_REDUX(name, T, both)                                                              \
  inline T name(T own, Site at = here()) {                                                   \
    return across_warp(own, __builtin_return_address(0), at, [](T x, T y) { return both; }); \
  }
// NOLINTEND(bugprone-macro-parentheses)

TL_REDUX(redux_add, u32, x + y)
TL_REDUX(redux_min, i32, x < y ? x : y)
TL_REDUX(redux_min, u32, x < y ? x : y)
TL_REDUX(redux_max, i32, x > y ? x : y)
TL_REDUX(redux_max, u32, x > y ? x : y)
TL_REDUX(redux_bit_and, u32, (x & y))
TL_REDUX(redux_bit_or, u32, x | y)
TL_REDUX(redux_bit_xor, u32, x ^ y)

template <class T>
T shuffle(T value, u32 lane, Site at = here()) {
  return from_bits<T>(machine->shuffle(to_bits(value), lane, __builtin_return_address(0), at));
}

template <class T>
T shuffle_xor(T value, u32 lanes, Site at = here()) {
  return from_bits<T>(machine->shuffle(to_bits(value), thread_id() ^ lanes, __builtin_return_address(0), at));
}

}  // namespace tl

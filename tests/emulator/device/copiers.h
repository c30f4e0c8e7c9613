// Stands in for codegen/cuda/copiers.cuh.
#pragma once

#include "base.h"
#include "tensor_cores.h"

namespace tl {

template <int THREADS, int NAME>
void named_barrier(Site at = here()) {
  machine->barrier(THREADS, NAME, __builtin_return_address(0), at);
}

template <int THREADS, int NAME>
bool any_at_barrier(bool flag, Site at = here()) {
  return machine->any_thread(flag, THREADS, NAME, __builtin_return_address(0), at);
}

template <int COUNT>
void grow_registers() {
  static_assert(COUNT % 8 == 0 && COUNT >= 24 && COUNT <= 256, "setmaxnreg takes no such count");
}

template <int COUNT>
void shrink_registers() {
  grow_registers<COUNT>();
}

template <int COUNT, int WARPS>
void init_signals(u64* first, Site at = here()) {
  if (machine->thread_id() < COUNT) machine->copiers->init_signal(first + machine->thread_id(), WARPS, at);
}

inline void signal(u64* given, bool wanted, Site at = here()) { machine->copiers->signal(given, wanted, TL_CALLER); }
inline void signal_copies(u64* held, Site at = here()) { machine->copiers->signal_copies(held, at); }

inline void await_signal(u64* awaited, bool parity, Site at = here()) {
  machine->copiers->await_signal(awaited, parity, TL_CALLER);
}

struct alignas(64) TensorMap {
  u64 words[16];
};

template <int COUNT>
struct TensorMaps {
  TensorMap at[COUNT];
};

template <int BYTES, int ROWS>
Box box_at(const TensorMap& map, void* tile, u64 corner, u64 stride, u32 rows, u32 bytes) {
  const u32 x = BYTES - bytes, y = ROWS - rows;
  const u64 rest = corner - 4096 - x - u64{y} * static_cast<u32>(stride);
  return {&map, tile, BYTES * ROWS, {x, y, static_cast<u32>(rest >> 4 & 0x3fffffff), static_cast<u32>(rest >> 34)}};
}

template <int BYTES, int ROWS>
void load_box(const TensorMap& map, void* tile, u64 corner, u64 stride, u32 rows, u32 bytes, u64* full,
              Site at = here()) {
  if (machine->thread_id() % 32 == 0)
    machine->copiers->load_box(box_at<BYTES, ROWS>(map, tile, corner, stride, rows, bytes), full, at);
}

template <int BYTES, int ROWS>
void store_box(const TensorMap& map, void* tile, u64 corner, u64 stride, u32 rows, u32 bytes, Site at = here()) {
  if (machine->thread_id() == 0)
    machine->copiers->store_box(box_at<BYTES, ROWS>(map, tile, corner, stride, rows, bytes), at);
}

inline void await_boxes(const void*) { machine->copiers->await_boxes(); }

}  // namespace tl

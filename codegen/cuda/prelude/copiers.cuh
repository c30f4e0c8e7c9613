// What it takes on sm_90 to have warps that only copy.

/// named_barrier
template <int THREADS, int NAME>
TL_DEVICE void named_barrier() {
  asm volatile("bar.sync %0, %1;" ::"n"(NAME), "n"(THREADS) : "memory");
}

/// any_at_barrier
template <int THREADS, int NAME>
TL_DEVICE bool any_at_barrier(bool flag) {
  u32 any;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; bar.red.or.pred p, %2, %3, p; selp.u32 %0, 1, 0, p; }"
               : "=r"(any)
               : "r"((u32)flag), "n"(NAME), "n"(THREADS)
               : "memory");
  return any;
}

/// grow_registers
template <int COUNT>
TL_DEVICE void grow_registers() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(COUNT));
}

/// shrink_registers
template <int COUNT>
TL_DEVICE void shrink_registers() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(COUNT));
}

/// init_signals
template <int COUNT, int WARPS>
TL_DEVICE void init_signals(u64* first) {
  if (threadIdx.x >= COUNT) return;
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(first + threadIdx.x)), "n"(WARPS)
               : "memory");
  publish_tiles();
}

/// signal
// One lane gives it for its warp.
TL_DEVICE void signal(u64* at, bool wanted) {
  __syncwarp();
  asm volatile(TL_IF_SET("%1", "mbarrier.arrive.shared::cta.b64 _, [%0]")::"r"(shared_address(at)),
               "r"((u32)(wanted && threadIdx.x % 32 == 0))
               : "memory");
}

/// signal_copies
TL_DEVICE void signal_copies(u64* at) {
  asm volatile("cp.async.mbarrier.arrive.shared::cta.b64 [%0];" ::"r"(shared_address(at)) : "memory");
}

/// await_signal
TL_DEVICE void await_signal(u64* at, bool parity) {
  asm volatile(
      "{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1; @!done bra again; }" ::"r"(
          shared_address(at)),
      "r"((u32)parity)
      : "memory");
}

/// TensorMap
struct alignas(64) TensorMap {
  u64 words[16];
};

/// TensorMaps
template <int COUNT>
struct TensorMaps {
  TensorMap at[COUNT];
};

/// Box
// The coordinates of a box that has only its first rows and bytes. The rest hangs over the edge of the map, which
// starts at address 4096 and has steps of 2^4 and 2^34 bytes in its last two dimensions.
template <int BYTES, int ROWS>
struct Box {
  u32 x, y, near, far;
  __device__ __forceinline__ Box(u64 corner, u64 stride, u32 rows, u32 bytes) : x(BYTES - bytes), y(ROWS - rows) {
    const u64 rest = corner - 4096 - x - (u64)y * (u32)stride;
    near = rest >> 4 & 0x3fffffff, far = rest >> 34;
  }
};

/// elect
// True in one lane, in a way that shows ptxas that only one goes on.
TL_DEVICE bool elect() {
  u32 chosen;
  asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }" : "=r"(chosen));
  return chosen;
}

/// load_box
// One lane of the warp starts the copy, which holds the signal back until it has landed.
template <int BYTES, int ROWS>
TL_DEVICE void load_box(const TensorMap& map, void* tile, u64 corner, u64 stride, u32 rows, u32 bytes, u64* full) {
  const Box<BYTES, ROWS> box(corner, stride, rows, bytes);
  if (!elect()) return;
  asm volatile("mbarrier.expect_tx.shared::cta.b64 [%0], %1;" ::"r"(shared_address(full)), "n"(BYTES * ROWS)
               : "memory");
  asm volatile(
      "cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3, %4, %5}], "
      "[%6];" ::"r"(shared_address(tile)),
      "l"(&map), "r"(box.x), "r"(box.y), "r"(box.near), "r"(box.far), "r"(shared_address(full))
      : "memory");
}

/// store_box
// The program's first thread starts the copy.
template <int BYTES, int ROWS>
TL_DEVICE void store_box(const TensorMap& map, void* tile, u64 corner, u64 stride, u32 rows, u32 bytes) {
  const Box<BYTES, ROWS> box(corner, stride, rows, bytes);
  if (threadIdx.x != 0) return;
  asm volatile(
      "cp.async.bulk.tensor.4d.global.shared::cta.bulk_group [%0, {%1, %2, %3, %4}], [%5]; "
      "cp.async.bulk.commit_group;" ::"l"(&map),
      "r"(box.x), "r"(box.y), "r"(box.near), "r"(box.far), "r"(shared_address(tile))
      : "memory");
}

/// await_boxes
// It also puts this thread's ordinary stores before later boxes.
TL_DEVICE void await_boxes(const void*) {
  asm volatile("cp.async.bulk.wait_group 0; fence.proxy.async.global;" ::: "memory");
}

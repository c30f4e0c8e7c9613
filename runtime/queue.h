#pragma once

#include <tegula/device.h>

#include <cstring>

#include "runtime/cuda/driver.h"

namespace tegula {

/// Where a launch's work goes: a stream of the GPU whose context is current, or the CPU, which does it at once.
struct Queue {
  Device device;
  cuda::StreamHandle stream = nullptr;

  void copy(void* to, const void* from, std::size_t bytes) const {
    if (device.is_cpu()) return (void)std::memcpy(to, from, bytes);
    cuda::check(cuda::driver().cuMemcpyAsync(cuda::address_of(to), cuda::address_of(from), bytes, stream), "copying");
  }

  void fill_with_zeros(void* to, std::size_t bytes) const {
    if (device.is_cpu()) return (void)std::memset(to, 0, bytes);
    cuda::check(cuda::driver().cuMemsetD8Async(cuda::address_of(to), 0, bytes, stream), "filling with zeros");
  }

  void wait() const {
    if (!device.is_cpu()) cuda::check(cuda::driver().cuStreamSynchronize(stream), "waiting for the stream");
  }
};

}  // namespace tegula

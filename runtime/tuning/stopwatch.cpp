#include "runtime/tuning/stopwatch.h"

#include <tegula/error.h>

namespace tegula {

using cuda::check;
using cuda::driver;

Stopwatch::Stopwatch(const Queue& queue)
    : queue_(queue), flush_bytes_(2 * driver().gpus[queue.device.index()].l2_bytes) {
  try {
    flush_ = cuda::allocate(flush_bytes_);
  } catch (const Error&) {
    flush_bytes_ = 0;  // on a full GPU, warm timings are better than none
  }
}

float Stopwatch::time(llvm::function_ref<void()> launch) {
  const cuda::Driver& api = driver();
  // Filling the L2 cache also keeps the GPU busy while the launch is queued, so the host's share is not timed.
  if (flush_bytes_ > 0) queue_.fill_with_zeros(flush_.get(), flush_bytes_);
  check(api.cuEventRecord(start_.get(), queue_.stream), "timing");
  launch();
  check(api.cuEventRecord(end_.get(), queue_.stream), "timing");
  check(api.cuEventSynchronize(end_.get()), "timing");
  float milliseconds = 0;
  check(api.cuEventElapsedTime(&milliseconds, start_.get(), end_.get()), "timing");
  return milliseconds;
}

}  // namespace tegula

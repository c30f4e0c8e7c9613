#include <tegula/language/cuda.h>

#include "probe.h"

void body() {
  CHECK(tl::cuda::num_warps() == 4 && tl::cuda::num_threads() == 128);
  tl::cuda::gdc_wait();
  const Tensor start = tl::cuda::globaltimer();
  CHECK(start.dtype() == tl::int64);
  expect(tl::cuda::globaltimer() >= start, {1});
  expect(tl::cuda::smid(), {0});
  tl::cuda::gdc_launch_dependents();
}

int main() { run(body); }

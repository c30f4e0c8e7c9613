// One name from each of the headers that it stands for.
#include <tegula/language.h>

#include "probe.h"

void body() {
  const auto i = tl::max_contiguous(tl::arange(0, 2), 2);
  Tensor x = tl::load(float_memory() + i);
  TL_IF (tl::cuda::num_warps() == 4) x = tl::flip(x);
  tl::device_assert(tl::rand(1, i) < 1);
  x = tl::map_elementwise([](Tensor one) { return tl::libdevice::cbrt(one * 8); }, x);
  const auto square = tl::load(tl::make_block_ptr(float_memory(), {2, 2}, {2, 1}, {0, 0}, {2, 2}, {1, 0}));
  expect(tl::sum(tl::abs(tl::dot(square, x(tl::all, tl::none)))), {4});
}

int main() { run(body); }

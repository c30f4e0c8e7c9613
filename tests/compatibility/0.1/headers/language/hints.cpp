#include <tegula/language/hints.h>

#include "probe.h"

void true_hints() {
  const Tensor counting = ints({4, 5, 6, 7}), square = ints({8, 8, 16, 16}, {2, 2});
  expect(tl::max_contiguous(tl::multiple_of(counting, 4), 4), {4, 5, 6, 7});
  expect(tl::max_constancy(ints({3, 3}), 2), {3, 3});
  expect(tl::max_contiguous(tl::max_constancy(tl::multiple_of(square, {8, 8}), {1, 2}), {1, 1}), {8, 8, 16, 16});
  tl::assume(ints({1}) > 0);
  tl::static_assert_(true);
}

int main() {
  run(true_hints);
  REFUSED("hints.cpp", run([] { tl::assume(ints({1}) < 0); }));
  REFUSED("too small", run([] { tl::static_assert_(false, "too small"); }));
}

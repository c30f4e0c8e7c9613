#include <tegula/language/rearranging.h>

#include "probe.h"

void body() {
  const Tensor a = ints({1, 2}), b = ints({3, 4}), square = tl::join(a, b), mixed = ints({2, 9, 4, 1});
  expect(square, {1, 3, 2, 4});
  const auto [left, right] = tl::split(square);
  expect(left, {1, 2});
  expect(right, {3, 4});
  expect(tl::interleave(a, b), {1, 3, 2, 4});
  expect(tl::cat(a, b), {1, 2, 3, 4});
  expect(tl::flip(square), {3, 1, 4, 2});
  expect(tl::flip(square, 0), {2, 4, 1, 3});
  expect(tl::gather(mixed, ints({3, 1}), 0), {1, 9});
  expect(tl::sort(mixed), {1, 2, 4, 9});
  expect(tl::sort(mixed, 0, {.descending = true}), {9, 4, 2, 1});
  expect(tl::topk(mixed, 2), {9, 4});
  expect(tl::bitonic_merge(mixed), {1, 2, 4, 9});
  expect(tl::bitonic_merge(mixed, 0, tl::SortOptions{true}), {9, 4, 2, 1});
}

int main() { run(body); }

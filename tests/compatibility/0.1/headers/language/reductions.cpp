#include <tegula/language/reductions.h>

#include "probe.h"

void reductions() {
  const Tensor x = ints({3, 1, 2, 6}, {2, 2});
  const tl::Axis last = -1, every = tl::none;
  CHECK(last.index == -1 && !every.index);
  expect(tl::sum(x), {12});
  expect(tl::sum(x, last), {4, 8});
  const Tensor wide = tl::sum(x, 0, tl::SumOptions{.keep_dims = true, .dtype = tl::int64});
  CHECK(wide.shape() == tl::Shape{1, 2} && wide.dtype() == tl::int64);
  CHECK(tl::max(x, every, tl::ReduceOptions{.keep_dims = true}).shape() == tl::Shape{1, 1});
  expect(tl::max(x, 0), {3, 6});
  expect(tl::min(x), {1});
  expect(tl::argmax(x), {3});
  expect(tl::argmin(x, 1), {1, 0});
  const auto [most, place] = tl::max_with_indices(x, 1);
  expect(most * 10 + place, {30, 61});
  expect(std::get<0>(tl::min_with_indices(x, 0)), {2, 1});
  expect(tl::xor_sum(x), {6});
  expect(tl::reduce_or(x), {7});
  expect(tl::softmax(floats({0, 1})), {0.268941, 0.731059});
  expect(tl::histogram(ints({3, 1, 3, 9}), 4), {0, 1, 0, 2});
  expect(tl::histogram(ints({0, 1}), 2, ints({0, 1}) > 0), {0, 1});
}

void scans() {
  const Tensor x = ints({3, 1, 2, 6});
  expect(tl::cumsum(x), {3, 4, 6, 12});
  expect(tl::cumsum(x, 0, tl::CumsumOptions{.reverse = true, .dtype = tl::float32}) / 2, {6, 4.5, 4, 3});
  expect(tl::cumprod(x), {3, 3, 6, 36});
  expect(tl::cumprod(x, 0, tl::ScanOptions{.reverse = true}), {36, 12, 12, 6});
}

Tensor times(Tensor a, Tensor b) { return a * b; }

void functions_of_ones_own() {
  const Tensor x = ints({3, 1, 2, 6});
  const auto both = [](Tensor sum, Tensor product, Tensor a, Tensor b) { return std::tuple{sum + a, product * b}; };
  expect(tl::reduce(x, 0, times), {36});
  const auto [sum, product] = tl::reduce({x, x}, 0, both, {.keep_dims = true});
  expect(sum * 100 + product, {1236});
  expect(tl::associative_scan(x, 0, times, {.reverse = true}), {36, 12, 12, 6});
  const auto [sums, products] = tl::associative_scan({x, x}, 0, both);
  expect(sums * 100 + products, {303, 403, 606, 1236});
}

int main() {
  run(reductions);
  run(scans);
  run(functions_of_ones_own);
}

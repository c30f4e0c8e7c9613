#include <tegula/language/blocks.h>

#include "probe.h"

void places() {
  for (int axis = 0; axis < 3; ++axis) {
    expect(tl::program_id(axis), {axis + 1.0});
    expect(tl::num_programs(axis), {axis + 2.0});
  }
  const auto [i, j] = tl::swizzle2d(ints({0, 0, 0, 0}), ints({0, 1, 2, 3}), 4, 4, 2);
  expect(i, {0, 1, 0, 1});
  expect(j, {0, 0, 1, 1});
}

void making() {
  expect(tl::arange(2, 6), {2, 3, 4, 5});
  expect(tl::full({2}, 1.5, tl::float16), {1.5, 1.5});
  expect(tl::zeros({1, 2}, tl::int8), {0, 0});
  expect(tl::zeros_like(floats({1, 2})), {0, 0});
  REFUSED("3", tl::arange(0, 3));
}

void shapes() {
  const Tensor row = ints({1, 2}), square = tl::reshape(tl::arange(0, 4), {2, 2});
  const auto [rows, same] = tl::broadcast(row, square);
  expect(rows, {1, 2, 1, 2});
  expect(same, {0, 1, 2, 3});
  expect(tl::broadcast_to(tl::expand_dims(row, 1), {2, 2}), {1, 1, 2, 2});
  CHECK(tl::view(square, {4, 1}).shape() == tl::Shape{4, 1} && tl::ravel(square).shape() == tl::Shape{4});
  expect(tl::permute(square, {1, 0}), {0, 2, 1, 3});
  expect(tl::trans(square), {0, 2, 1, 3});
  expect(tl::trans(square, {0, 1}), {0, 1, 2, 3});
}

int main() {
  run(places, 2, 3, 4);
  run(making);
  run(shapes);
}

#include <tegula/tensor.h>

#include "probe.h"

static_assert(!std::is_constructible_v<bool, Tensor>, "a native `if` on a Tensor does not compile");

void variables() {
  const Tensor half = 0.5, seven = tl::Const(7), nothing = tl::none;
  CHECK(half.dtype() == tl::float32 && seven.dtype() == tl::int32 && nothing == tl::none && half != tl::none);
  Tensor later;
  REFUSED("", later + 1);
  later = ints({1, 2});
  const Tensor copy = later;
  later = half;
  expect(copy, {1, 2});
  expect(later, {0.5});

  const Tensor column = copy(tl::all, tl::none);
  CHECK(column.shape() == tl::Shape{2, 1} && column.numel() == 2 && half.shape().empty());
  expect(column * 10 + copy(tl::none, tl::all), {11, 12, 21, 22});

  expect(floats({-2.5}).to(tl::int8), {-2});
  expect(floats({1}).to(tl::int32, {.bitcast = true}), {0x3f800000});
  const tegula::CastOptions towards_zero{"rtz", false};
  expect(floats({2051}).to(tl::float16, towards_zero), {2050}, 0);
  expect(floats({2051}).to(tl::float16, {.fp_downcast_rounding = "rtne"}), {2052}, 0);
}

void operators() {
  const Tensor a = ints({-7, 6}), b = ints({2, 6});
  expect(a + b, {-5, 12});
  expect(1 - a, {8, -5});
  expect(a * 0.5, {-3.5, 3});
  expect(a / b, {-3, 1});
  expect(a % b, {-1, 0});
  expect(a & 3, {1, 2});
  expect(b | 1, {3, 7});
  expect(a ^ b, {-5, 0});
  expect(b << 1, {4, 12});
  expect(a >> 1, {-4, 3});
  expect(a == b, {0, 1});
  expect(a != b, {1, 0});
  expect(a < b, {1, 0});
  expect(a <= b, {1, 1});
  expect(a > b, {0, 0});
  expect(a >= b, {0, 1});
  expect(a > 0 && b > 0, {0, 1});
  expect(a > 0 || b > 0, {1, 1});
  expect(-a, {7, -6});
  expect(~a, {6, -7});
  expect(!(a > 0), {1, 0});

  Tensor x = 5;
  expect(((x += 4) -= 1) *= 3, {24});
  expect((x /= 2) %= 7, {5});
  expect(((x &= 6) |= 1) ^= 7, {2});
  expect((x <<= 3) >>= 1, {8});
}

/// A helper that keeps a literal weakly typed.
Tensor scaled(const Tensor& x, const tegula::Operand& factor) {
  CHECK(holds(factor.location().file, "tensor.cpp"));
  if (factor.is_none()) return x;
  return factor.is_literal() && factor.literal() == 1 ? x : x * factor;
}

void operands() {
  const Tensor x = floats({3}).to(tl::float16);
  CHECK(scaled(x, 2.0).dtype() == tl::float16 && tegula::Operand(2.0).tensor().dtype() == tl::float32);
  expect(scaled(x, tl::none) + scaled(x, tl::Const(1)) + scaled(x, x), {15});
}

int main() {
  run(variables);
  run(operators);
  run(operands);
}

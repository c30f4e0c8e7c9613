#include <tegula/language/math.h>

#include "probe.h"

static_assert(tl::minimum(2, 3L) == 2 && tl::maximum(2, 3.5) == 3.5);
static_assert(tl::floor_divide(-7, 2) == -4 && tl::floor_mod(-7, 2) == 1 && tl::floor_mod(7, -2) == -1);
static_assert(tl::floor_mod(INT64_MIN, -1) == 0 && tl::floor_mod(INT64_MIN, 3) == 1);
static_assert(tl::next_power_of_2(5) == 8 && tl::next_power_of_2(8) == 8 && tl::next_power_of_2(0) == 0);
static_assert(tl::cdiv(9, 4) == 3 && tl::cdiv(8, 4) == 2 && tl::cdiv(0, 4) == 0 && tl::cdiv(-5, 4) == -1);
static_assert(std::is_same_v<decltype(tl::cdiv(9, 4)), int> && tl::cdiv(INT64_MAX, 2) == 1L << 62);

void arithmetic() {
  const Tensor a = ints({7, -2}), nan = floats({0}) / 0.0;
  expect(tl::add(a, 1), {8, -1});
  expect(tl::sub(a, 1, tl::ArithmeticOptions{false}), {6, -3});
  expect(tl::mul(a, 2, {.sanitize_overflow = false}), {14, -4});
  expect(tl::cast(2.5, tl::int32), {2});
  expect(tl::cast(floats({1}), tl::int32, {.bitcast = true}), {0x3f800000});
  expect(tl::where(a > 0, a, 0), {7, 0});
  expect(tl::minimum(a, 0), {0, -2});
  expect(tl::maximum(nan, 1.0), {1});
  expect(tl::maximum(nan, 1.0, tl::ExtremumOptions{.propagate_nan = true}) == 1, {0});
  expect(tl::clamp(floats({7, -2}), -1.0, 1.0), {1, -1});
  expect(tl::true_divide(a, 2), {3.5, -1});
  expect(tl::fdiv(floats({1}), 4.0), {0.25});
  expect(tl::div_rn(floats({1}), 3.0), {1.0F / 3}, 0);
  expect(tl::umulhi(ints({1 << 30}), 16), {4});
  expect(tl::fma(floats({2}), 3.0, 4.0), {10});
  expect(tl::pow(floats({2}), 0.5), {1.414214});
  expect(tl::abs(a), {7, 2});
  expect(tl::cdiv(ints({8, 9}), 4), {2, 3});
}

void functions() {
  const Tensor x = floats({0.5});
  expect(tl::ceil(x), {1});
  expect(tl::cos(x), {0.877583});
  expect(tl::erf(x), {0.520500});
  expect(tl::exp(x), {1.648721});
  expect(tl::exp2(x), {1.414214});
  expect(tl::floor(x), {0});
  expect(tl::log(x), {-0.693147});
  expect(tl::log2(x), {-1});
  expect(tl::rsqrt(x), {1.414214});
  expect(tl::sigmoid(x), {0.622459});
  expect(tl::sin(x), {0.479426});
  expect(tl::sqrt(x), {0.707107});
  expect(tl::sqrt_rn(x), {std::sqrt(0.5F)}, 0);
}

int main() {
  CHECK(tl::pow(2, 10) == 1024 && tl::pow(4, 0.5) == 2);
  REFUSED("64", tl::pow(2, 64));
  REFUSED("64", tl::floor_divide(INT64_MIN, -1));
  REFUSED("64", tl::next_power_of_2(INT64_MAX));
  REFUSED("0", tl::floor_mod(1, 0));
  REFUSED("0", tl::cdiv(1, 0));
  run(arithmetic);
  run(functions);
}

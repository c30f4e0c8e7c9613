#include <tegula/language/control.h>

#include "probe.h"

void loops() {
  Tensor digits = 0;
  for (auto i : tl::range(3)) digits = digits * 10 + i + 1;
  for (auto i : tl::range(4, ints({6}))) digits = digits * 10 + i;
  for (auto i : tl::range(9, 6, -2, {.num_stages = 2, .loop_unroll_factor = 2})) digits = digits * 10 + i;
  for (auto i : tl::range(0, 1, 1, tl::RangeOptions{std::nullopt, 0})) digits = digits * 10 + i;
  expect(digits, {12345970});

  Tensor power = 1;
  TL_WHILE (power < 100) power *= 3;
  expect(power, {243});
}

Tensor sign_of(const Tensor& x) {
  Tensor sign;
  TL_IF (x < 0) {
    sign = -1;
  } else TL_IF (x > 0) {
    sign = 1;
  } else {
    sign = 0;
  }
  return sign;
}

void branches() {
  expect(sign_of(ints({-5})) * 100 + sign_of(ints({5})) * 10 + sign_of(ints({0})), {-90});
  TL_IF (false) check(false, "a host value traces one arm only");
  TL_IF (ints({1}) > 0) tl::return_();
  peek(int_memory() + 1000, 1);  // out of bounds, if the program got here
}

int main() {
  run(loops);
  run(branches);
}

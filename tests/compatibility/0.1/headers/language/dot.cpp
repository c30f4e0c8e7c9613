#include <tegula/language/dot.h>

#include "probe.h"

void products() {
  const Tensor a = floats({1, 2, 3, 4}, {2, 2}), b = floats({5, 6, 7, 8}, {2, 2});
  expect(tl::dot(a, b), {19, 22, 43, 50});
  expect(tl::dot(a, b, a), {20, 24, 46, 54});
  CHECK(tl::dot(a.to(tl::int8), b.to(tl::int8)).dtype() == tl::int32);
  CHECK(tl::dot(a.to(tl::float16), b.to(tl::float16), tl::none, {.out_dtype = tl::float16}).dtype() == tl::float16);
  expect(tl::dot(a.to(tl::float8e4nv), b.to(tl::float8e5), tl::none, {.max_num_imprecise_acc = 0}), {19, 22, 43, 50});

  // 4097 has more bits than tf32 keeps.
  const Tensor fine = floats({4097}, {1, 1}), one = floats({1}, {1, 1});
  expect(tl::dot(fine, one), {4096}, 0);
  expect(tl::dot(fine, one, tl::none, {.input_precision = "tf32x3"}), {4097}, 0);
  expect(tl::dot(fine, one, tl::none, tl::DotOptions{"ieee"}), {4097}, 0);
  expect(tl::dot(fine, one, tl::none, {.allow_tf32 = false}), {4097}, 0);
}

void scaled_products() {
  // Each byte holds two ones in e2m1, and the scale is 2^(129 - 127).
  const Tensor a = ints(Numbers(16, 0x22), {1, 16}).to(tl::uint8), scale = ints({129}, {1, 1}).to(tl::uint8);
  const Tensor b = floats(Numbers(32, 0.5), {32, 1}).to(tl::bfloat16);
  expect(tl::dot_scaled(a, scale, "e2m1", b, tl::none, "bf16"), {64});
  const tl::DotScaledOptions options{.fast_math = true, .lhs_k_pack = true, .rhs_k_pack = true};
  expect(tl::dot_scaled(a, scale, "e2m1", b, tl::none, "bf16", floats({1}, {1, 1}), options), {65});
}

int main() {
  run(products);
  run(scaled_products);
}

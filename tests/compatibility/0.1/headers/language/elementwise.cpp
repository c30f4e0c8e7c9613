#include <tegula/language/elementwise.h>

#include "probe.h"

void maps() {
  const Tensor a = ints({1, 2, 3, 4}), b = ints({10, 20, 30, 40});
  expect(tl::map_elementwise([](Tensor x) { return x * x; }, a), {1, 4, 9, 16});
  const auto [sum, difference] = tl::map_elementwise([](Tensor x, Tensor y) { return std::tuple{x + y, y - x}; }, a, b);
  expect(sum, {11, 22, 33, 44});
  expect(difference, {9, 18, 27, 36});
  expect(tl::map_elementwise<2>([](Tensor left, Tensor right) { return std::tuple{right, left}; }, a), {2, 1, 4, 3});
  bool is_traced = false;
  tl::map_elementwise([&](Tensor) { is_traced = true; }, a);
  CHECK(is_traced);
}

void assembly() {
  const Tensor x = floats({1, 2});
  const Tensor one = tl::inline_asm_elementwise("tanh.approx.f32 $0, $1;", "=r,r", {x}, tl::float32, true, 1);
  const std::vector<Tensor> two = tl::inline_asm_elementwise("abs.f32 $0, $2; mov.b32 $1, $2;", "=r,=r,r", {one},
                                                             std::vector{tl::float32, tl::int32}, false, 1);
  CHECK(two.size() == 2 && two[1].dtype() == tl::int32 && two[1].shape() == x.shape());
  expect(two[0], {0.761594, 0.964028});
}

int main() {
  run(maps);
  const std::string cuda = cuda_of(assembly);
  CHECK(holds(cuda, "tanh.approx.f32") && holds(cuda, "abs.f32"));
}

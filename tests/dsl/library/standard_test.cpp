// The smaller functions that are written in the language itself.
#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

TEST(Swizzle2d, RunsDownTheColumnsOfEachGroupOfRows) {
  // The last group of this grid of 8 by 4 has two rows, and the others three.
  std::vector<Value> rows, columns;
  for (int top = 0; top < 8; top += 3) {
    for (int column = 0; column < 4; ++column) {
      for (int row = top; row < std::min(top + 3, 8); ++row) rows.push_back(row), columns.push_back(column);
    }
  }
  run([&] {
    for (const DType dtype : {int32, uint32, int64}) {
      const Tensor place = offsets({32}).to(dtype);
      const auto [i, j] = tl::swizzle2d(place / 4, place % 4, 8, 4, 3);
      expect(i, {dtype, rows});
      expect(j, {dtype, columns});
    }
  });
  EXPECT_TRUE(refused({"swizzle2d takes integers", "fp32"}, [] { tl::swizzle2d(at_fault(0), 0, 4, 4, 2.0); }));
}

TEST(View, Reshapes) {
  run([] { expect(tl::view(given({int8, {1, 2, 3, 4}}), {2, 2}), {int8, {2, 2}, {1, 2, 3, 4}}); });
}

TEST(BitwiseReductions, KeepTheirType) {
  run([] {
    const Tensor x = given({int8, {2, 4}, {1, 3, 4, -128, 8, 8, 1, 0}});
    expect(tl::xor_sum(x, 1), {int8, {-122, 1}});
    expect(tl::xor_sum(x), scalar_of(int8, -121));
    expect(tl::reduce_or(x, 0, {.keep_dims = true}), {int8, {1, 4}, {9, 11, 5, -128}});
    expect(tl::xor_sum(x > 0, 1), {int1, {1, 1}});
    expect(tl::reduce_or(x < 0, -1), {int1, {1, 0}});
  });
  EXPECT_TRUE(refused({"xor_sum takes integers", "fp32"}, [] { tl::xor_sum(at_fault(tl::zeros({4}, float32))); }));
  EXPECT_TRUE(refused({"reduce_or", "axis 1"}, [] { tl::reduce_or(at_fault(tl::arange(0, 4)), 1); }));
}

TEST(Cumprod, WidensOnlyBf16) {
  run([] {
    const Tensor x = given({int8, {2, 4}, {2, -3, 50, 1, 1, 2, 3, 4}});
    expect(tl::cumprod(x, 1), {int8, {2, 4}, {2, -6, -44, -44, 1, 2, 6, 24}});
    expect(tl::cumprod(x.to(float16)), {float16, {2, 4}, {2, -3, 50, 1, 2, -6, 150, 4}});
    expect(tl::cumprod(x.to(bfloat16), -1, {.reverse = true}), {float32, {2, 4}, {-300, -150, 50, 1, 24, 24, 12, 4}});
    expect(tl::cumprod(x > 0, 1), {int1, {2, 4}, {1, 0, 0, 0, 1, 1, 1, 1}});
  });
}

TEST(Reductions, TakeScalarsAndBooleansAndKeepAllDimensions) {
  run([] {
    const Tensor one = given(scalar_of(float32, 2.5));
    expect(tl::sum(one), scalar_of(float32, 2.5));
    expect(tl::max(one, tl::none, {.keep_dims = true}), scalar_of(float32, 2.5));
    const Tensor flags = given({int1, {2, 2}, {0, 1, 1, 1}});
    expect(tl::sum(flags, tl::none, {.keep_dims = true}), {uint32, {1, 1}, {3}});
    expect(tl::min(flags, 1), {int32, {0, 1}});
    expect(tl::argmax(flags, 1), {int32, {1, 0}});
    expect(tl::cumsum(flags, 1), {uint32, {2, 2}, {0, 1, 1, 2}});
    expect(tl::softmax(flags.to(float16) * 64.0, -1), {float32, {2, 2}, {1.6038109e-28, 1, 0.5, 0.5}}, 1e-4);
  });
}

}  // namespace
}  // namespace tegula::test

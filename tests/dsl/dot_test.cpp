// One dot, in each type, shape and order of its operands.
#include <bit>
#include <cmath>

#include "tests/dsl/matrices.h"
#include "tests/dsl/probe.h"
#include "tests/support/backend.h"

namespace tegula::test {
namespace {

/// The same value as `given(block)`, but it lies in memory by columns.
Tensor given_by_columns(const Block& block) {
  const Block stored = transposed(block);
  return tl::load(input(stored) + tl::trans(offsets(stored.shape)));
}

class DotTypes : public testing::TestWithParam<DType> {};

INSTANTIATE_TEST_SUITE_P(, DotTypes, testing::Values(float16, bfloat16, float32, float64, int8, float8e4nv),
                         testing::PrintToStringParamName());

TEST_P(DotTypes, OperandsMayLieByRowsOrByColumns) {
  run([type = GetParam()] {
    const std::int64_t depth = 64 / type.itemsize();
    const Block a = small(type, {64, depth}, 1), b = small(type, {depth, 16}, 2);
    const Block ab = product(a, b), start = random_block(ab.dtype, ab.shape, -99, 99);
    expect(tl::dot(given(a), given_by_columns(b)), ab);
    expect(tl::dot(given_by_columns(a), given(b), given(start)), ab + start);
  });
}

TEST(DotBasics, ItUsesTheBestInstructionsThatAreAllowed) {
  run([] {
    const Block a = small(float16, {64, 32}, 1), b = small(float16, {32, 32}, 2);
    expect(tl::dot(tl::trans(given(transposed(a))), tl::trans(given(transposed(b)))), product(a, b));
  });
  if (backend() != Backend::emulator) return;
  EXPECT_EQ(emulator().counters().wgmmas > 0, allowed_instructions() == Instructions::wgmma);
  EXPECT_EQ(emulator().counters().mmas > 0, allowed_instructions() == Instructions::mma);
}

TEST(DotBasics, ShapesSmallerThanAnyInstructionRun) {
  run({.warps = 2}, [] {
    const auto check = [](DType type, int m, int n, int k) {
      const Block a = random_block(type, {m, k}, 1, 5), b = random_block(type, {k, n}, -7, -1, 2);
      expect(tl::dot(given(a), given(b)), product(a, b));
    };
    check(float16, 1, 1, 1);
    check(bfloat16, 1, 32, 32);
    check(float32, 32, 1, 8);
    check(int8, 16, 8, 4);
    check(float16, 8, 4, 16);
  });
}

TEST(DotShapes, TilesOfEverySizeRunOnOneToSixteenWarps) {
  struct Case {
    int m, n, k, warps;
  };
  for (const Case& size :
       {Case{32, 16, 32, 1}, {16, 16, 16, 8}, {128, 8, 128, 4}, {64, 128, 16, 16}, {128, 256, 64, 8}}) {
    const Block a = small(bfloat16, {size.m, size.k}, 1), b = small(bfloat16, {size.k, size.n}, 2), ab = product(a, b);
    run({.warps = size.warps}, [&] { expect(tl::dot(given(a), given(b)), ab); });
  }
}

TEST(DotShapes, LeadingDimensionsAreBatches) {
  const auto check = [](const Block& a, const Block& b) { expect(tl::dot(given(a), given(b)), product(a, b)); };
  run([&] {
    check(small(float16, {8, 16, 16}, 1), small(float16, {8, 16, 8}, 2));
    check(small(float32, {2, 64, 8}, 3), small(float32, {2, 8, 16}, 4));
    check(small(int8, {2, 2, 16, 32}, 5), small(int8, {2, 2, 32, 8}, 6));
  });
}

TEST(DotPrecision, Tf32DropsThirteenBitsAndTheOthersKeepThem) {
  // Each row of `a` picks one row of `b`, so no sum is rounded.
  const Block a =
      generate(float32, {64, 8}, [](int i) { return i % 8 == i / 8 % 8 ? 1 + (i * 0x2f35 % 0x8000) * 0x1p-23 : 0; });
  const Block b = generate(float32, {8, 8}, [](int i) { return 2 + (i * 0x1d6b % 0x8000) * 0x1p-22; });
  const auto cut = [](const Block& x) {
    return each(float32, x,
                [](Value p) { return std::bit_cast<float>(std::bit_cast<unsigned>(float(p)) >> 13 << 13); });
  };
  run([&] {
    const Tensor x = given(a), y = given(b);
    expect(tl::dot(x, y), product(cut(a), cut(b)));
    expect(tl::dot(x, y, tl::none, {.input_precision = "ieee"}), product(a, b));
    expect(tl::dot(x, y, tl::none, {.allow_tf32 = false}), product(a, b));
    // The product of the two rests, each up to 2^-11, is left out, and each rest is cut to 11 bits.
    expect(tl::dot(x, y, tl::none, {.input_precision = "tf32x3"}), product(a, b), 0x1p-20);
  });
}

TEST(DotPrecision, SumsAreWiderThanTheOperands) {
  run([] {
    const auto check = [](const Block& a, const Block& b, const tl::DotOptions& options = {}) {
      expect(tl::dot(given(a), given(b), tl::none, options), product(a, b));
    };
    check(random_block(float16, {64, 16}, -500, 500), random_block(float16, {16, 8}, -500, 500, 2));
    check(random_block(int8, {64, 32}, -128, 127), random_block(int8, {32, 8}, -128, 127, 2));
    check(random_block(float64, {16, 4}, -9e6, 9e6), random_block(float64, {4, 8}, -9e6, 9e6, 2));
    const auto ones_and_448 = [](int i) { return i % 31 == 0 ? 448 : 1; };
    check(generate(float8e4nv, {64, 32}, ones_and_448), generate(float8e4nv, {32, 8}, ones_and_448),
          {.max_num_imprecise_acc = 0});
  });
}

TEST(DotPrecision, TheTwoFp8TypesMixAndAResultMayBeFp16) {
  run([] {
    const Block a = random_block(float8e4nv, {64, 32}, -9, 9), b = random_block(float8e5, {32, 8}, -7, 7, 2);
    expect(tl::dot(given(a), given(b)), product(a, b));
    expect(tl::dot(given(as(float8e5, a)), given(b)), product(as(float8e5, a), b));
    const Block c = random_block(float16, {64, 16}, -50, 50), d = random_block(float16, {16, 8}, -50, 50, 2);
    const Block start = random_block(float16, {64, 8}, -9, 9);
    expect(tl::dot(given(c), given(d), given(start), {.out_dtype = float16}), as(float16, product(c, d) + start));
  });
}

TEST(DotPrecision, InfinityAndNanReachOnlyTheirOwnRows) {
  Block a = random_block(float32, {64, 8}, 1, 3);
  a.values[3] = infinity;
  a.values[100] = not_a_number;
  const Block b = random_block(float32, {8, 8}, 1, 3, 2);
  run([&] {
    expect(tl::dot(given(a), given(b)), product(a, b));
    expect(tl::dot(given(a), given(b), tl::none, {.input_precision = "tf32x3"}), product(a, b));
  });
}

}  // namespace
}  // namespace tegula::test

// The type of each result, by Triton's rules.
#include <climits>

#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

Tensor some(DType dtype) { return tl::zeros({4}, dtype); }

struct Promotion {
  DType a, b, common;
};

TEST(Promotion, TwoTensorsMeetInOneType) {
  constexpr Promotion promotions[] = {
      {int8, int8, int8},           {int8, int16, int16},        {int32, int64, int64},
      {uint8, uint32, uint32},      {int1, int1, int1},          {int1, int8, int8},
      {int8, uint8, uint8},         {int32, uint64, uint64},     {uint8, int16, int16},
      {uint32, int64, int64},       {float16, float16, float16}, {bfloat16, bfloat16, bfloat16},
      {float16, bfloat16, float16}, {float16, float32, float32}, {bfloat16, float32, float32},
      {float16, float64, float64},  {float16, int64, float16},   {bfloat16, int8, float32},
      {float32, uint64, float32},   {float64, int1, float64},
  };
  trace([&] {
    for (const auto [a, b, common] : promotions) {
      SCOPED_TRACE(to_string(a) + " with " + to_string(b));
      EXPECT_EQ((some(a) + some(b)).dtype(), common);
      EXPECT_EQ((some(b) * some(a)).dtype(), common);
      EXPECT_EQ(tl::where(some(int1), some(a), some(b)).dtype(), common);
      EXPECT_EQ((some(a) < some(b)).dtype(), int1);
    }
  });
}

TEST(Promotion, DivisionWidensHalvesAndTrueDivisionGivesAFloat) {
  trace([] {
    for (const DType half : {float16, bfloat16}) {
      EXPECT_EQ((some(half) / some(half)).dtype(), float32);
      EXPECT_EQ((some(half) % some(half)).dtype(), float32);
      EXPECT_EQ((some(half) / 2.0).dtype(), float32);
    }
    EXPECT_EQ((some(int8) / some(int16)).dtype(), int16);
    EXPECT_EQ((some(int32) / 2.0).dtype(), float32);
    EXPECT_EQ(tl::true_divide(some(int64), some(int64)).dtype(), float32);
    EXPECT_EQ(tl::true_divide(some(float64), 3).dtype(), float64);
  });
}

TEST(Promotion, ALiteralTakesTheTensorsTypeUnlessItsKindIsHigher) {
  trace([] {
    EXPECT_EQ((some(int8) + 100).dtype(), int8);
    EXPECT_EQ((200L * some(uint8)).dtype(), uint8);
    EXPECT_EQ((some(int16) << Const(3)).dtype(), int16);
    EXPECT_EQ((some(float16) * 2.0).dtype(), float16);
    EXPECT_EQ((some(bfloat16) - 2).dtype(), bfloat16);
    EXPECT_EQ((some(int1) & true).dtype(), int1);
    EXPECT_EQ((some(int1) + 1).dtype(), int32);
    EXPECT_EQ((some(int8) * 1.5).dtype(), float32);
    EXPECT_EQ(tl::where(some(int1), some(float16), 0.1).dtype(), float16);
    EXPECT_EQ(tl::where(some(int1), 0, some(uint8)).dtype(), uint8);
    EXPECT_EQ(tl::where(some(int1), 1, 0.5).dtype(), float32);
  });
}

TEST(Promotion, ComparisonsAndExtremaGiveALiteralItsOwnTypeFirst) {
  run([] {
    expect(given({int8, {-128, 127}}) < 200, {int1, {1, 1}});
    expect(given({float16, {0.1, 0.5}}) == 0.1, {int1, {0, 0}});
    expect(tl::maximum(given({int8, {-5, 5}}), 300), {int32, {300, 300}});
    expect(tl::minimum(given({float16, {-5, 5}}), 0.1), {float32, {-5, 0.1}});
    expect(tl::clamp(given({float16, {-5, 5}}), 0.1, 0.2), {float32, {0.1, 0.2}});
  });
}

TEST(Promotion, ALiteralIsRoundedToTheTensorsTypeAndNoOther) {
  run([] {
    expect(given({float16, {3, 1000}}) * 0.3, {float16, {3 * 0.300048828125, 1000 * 0.300048828125}});
    expect(given({float64, {1, 2}}) * 0.1, {float64, {0.1, 0.2}});
    expect(given({uint64, {1, 2}}) + (UINT64_MAX - 1), {uint64, {UINT64_MAX, 0}});
  });
}

TEST(Promotion, ALiteralOnItsOwnHasTheFirstTypeThatHoldsIt) {
  run([] {
    expect(true, scalar_of(int1, 1));
    expect(1L, scalar_of(int32, 1));
    expect(INT_MIN, scalar_of(int32, INT_MIN));
    expect(INT_MAX + 1L, scalar_of(uint32, INT_MAX + 1L));
    expect(INT_MIN - 1L, scalar_of(int64, INT_MIN - 1L));
    expect(UINT_MAX + 1L, scalar_of(int64, UINT_MAX + 1L));
    expect(INT64_MIN, scalar_of(int64, INT64_MIN));
    expect(UINT64_MAX, scalar_of(uint64, UINT64_MAX));
    expect(0.1, scalar_of(float32, 0.1));
    expect(-0.0, scalar_of(float32, -0.0));
    expect(-tl::inf, scalar_of(float32, -infinity));
    expect(1e39, scalar_of(float64, 1e39));
    expect(1e-39, scalar_of(float64, 1e-39));
  });
}

TEST(Promotion, ALiteralThatBecameATensorKeepsItsType) {
  trace([] {
    const Tensor two = 2;
    const Tensor half = 0.5;
    EXPECT_EQ((some(int8) * two).dtype(), int32);
    EXPECT_EQ((some(float16) * half).dtype(), float32);
  });
}

TEST(Promotion, AnAssignmentMayChangeAVariablesTypeAndShape) {
  trace([] {
    Tensor x = 1;
    x += some(float16);
    EXPECT_EQ(x.dtype(), float16);
    x = x.to(float64)(tl::all, tl::none);
    EXPECT_EQ(x.dtype(), float64);
    EXPECT_EQ(x.shape(), (Shape{4, 1}));
    EXPECT_EQ(x.numel(), 4);
  });
}

TEST(Promotion, ReductionsWidenNarrowTypes) {
  struct Widening {
    DType element, sum, max, cumsum;
  };
  constexpr Widening widenings[] = {
      {int1, uint32, int32, uint32},          {int8, int32, int32, int32},
      {uint16, uint32, int32, uint32},        {uint32, uint32, uint32, uint32},
      {int64, int64, int64, int64},           {float16, float16, float32, float16},
      {bfloat16, bfloat16, float32, float32}, {float64, float64, float64, float64},
  };
  trace([&] {
    for (const auto [element, sum, max, cumsum] : widenings) {
      SCOPED_TRACE(to_string(element));
      EXPECT_EQ(tl::sum(some(element)).dtype(), sum);
      EXPECT_EQ(tl::max(some(element)).dtype(), max);
      EXPECT_EQ(tl::min(some(element)).dtype(), max);
      EXPECT_EQ(tl::cumsum(some(element)).dtype(), cumsum);
      EXPECT_EQ(tl::argmax(some(element)).dtype(), int32);
    }
    EXPECT_EQ(std::get<0>(tl::max_with_indices(some(int8))).dtype(), int8);
    EXPECT_EQ(std::get<0>(tl::min_with_indices(some(float16))).dtype(), float16);
  });
}

TEST(Promotion, PointersKeepTheirTypeAndIndicesAreInt32) {
  trace([] {
    const Tensor p = input({bfloat16, {0}});
    EXPECT_EQ((p + some(int64)).dtype(), tl::pointer_type(bfloat16));
    EXPECT_EQ((some(uint8) + p - 1).dtype().element_ty(), bfloat16);
    EXPECT_EQ(tl::load(p, true, 1.0).dtype(), bfloat16);
    EXPECT_EQ((tl::program_id(0) * tl::num_programs(2) + tl::arange(0, 4)).dtype(), int32);
  });
}

}  // namespace
}  // namespace tegula::test

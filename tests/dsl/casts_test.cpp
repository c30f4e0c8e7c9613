#include <climits>
#include <cmath>

#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

std::vector<DType> all_types() {
  std::vector<DType> types{int1};
  types.insert(types.end(), integer_types.begin(), integer_types.end());
  types.insert(types.end(), float_types.begin(), float_types.end());
  return types;
}

/// Limits, ties of fp16 and bf16 that round down and up, and subnormal numbers.
Block edges_of(DType dtype) {
  if (dtype.is_int()) {
    return {dtype,
            {0, 1, -1, 2, 127, 128, -129, 256, 259, 2049, 2051, 65520, 16777217, 1L << 40, least(dtype), most(dtype)}};
  }
  return {dtype,
          {0,     -0.0,  0.5,  -0.5,  1.5,         -2.5,        0.999,      100.7,      -126.9,    255.5,       65519,
           65520, 3e9,   -3e9, 1e19,  1 + 0x1p-11, 1 + 0x3p-11, 1 + 0x1p-8, 1 + 0x3p-8, 6e-8,      3e-8,        2e-8,
           1e-40, 1e-60, 1e30, 1e300, 0.1,         32767.5,     -32768.5,   infinity,   -infinity, not_a_number}};
}

class Casts : public testing::TestWithParam<DType> {};

INSTANTIATE_TEST_SUITE_P(From, Casts, testing::ValuesIn(all_types()), testing::PrintToStringParamName());

TEST_P(Casts, ToEveryTypeTruncateWrapOrRound) {
  run([from = GetParam()] {
    const Block a = edges_of(from);
    const Tensor x = given(a);
    for (const DType to : all_types()) {
      if (from.is_int() || to.is_floating() || to == int1) {
        expect(x.to(to), each(to, a, std::identity()));
        continue;
      }
      // The floats that are out of range are converted too, and must not trap.
      const auto fits = [&](Value p) { return std::trunc(p) >= least(to) && std::trunc(p) <= most(to); };
      expect(tl::where(given(each(int1, a, fits)), x.to(to), 0), each(to, a, [&](Value p) { return fits(p) ? p : 0; }));
    }
  });
}

TEST(CastRules, NarrowingRoundsOnlyOnce) {
  run([] {
    // Each lies just beside a tie, onto which a stop at fp32 would round it.
    const Tensor x = given({float64, {1 + 0x1p-11 + 0x1p-40, -1 - 0x3p-11 + 0x1p-40}});
    expect(x.to(float16), {float16, {1 + 0x1p-10, -1 - 0x1p-10}});
    expect(given({int64, {(1L << 60) + (1L << 36) + 1, 0}}).to(float32), {float32, {(1L << 60) + (1L << 37), 0}});
  });
}

TEST(CastRules, RtzRoundsTowardZero) {
  run([] {
    const CastOptions rtz{.fp_downcast_rounding = "rtz"};
    const Tensor x = given({float32, {1.9999, -1.9999, 1e9, not_a_number}});
    expect(x.to(float16, rtz), {float16, {2 - 0x1p-10, -2 + 0x1p-10, 65504, not_a_number}});
    expect(x.to(bfloat16, rtz), {bfloat16, {2 - 0x1p-7, -2 + 0x1p-7, 238 << 22, not_a_number}});
    expect(tl::cast(x, float16, {.fp_downcast_rounding = "rtne"}), {float16, {2, -2, infinity, not_a_number}});
    const Tensor y = given({float64, {2 - 0x1p-40, -1e300}});
    expect(y.to(float32, rtz), {float32, {2 - 0x1p-23, -0x1.fffffep127}});
    expect(y.to(float16, rtz), {float16, {2 - 0x1p-10, -65504}});
  });
}

TEST(CastRules, ABitcastKeepsTheBits) {
  run([] {
    const CastOptions bits{.bitcast = true};
    const Tensor x = given({float32, {-0.0, 1.5}});
    expect(x.to(uint32, bits), {uint32, {0x80000000, 0x3fc00000}});
    expect(x.to(int32, bits) >> 23, {int32, {-256, 127}});
    expect(x.to(float16).to(int16, bits), {int16, {-32768, 0x3e00}});
    expect(x.to(bfloat16).to(uint16, bits), {uint16, {0x8000, 0x3fc0}});
    expect(x.to(float16).to(bfloat16, bits), {bfloat16, {-0.0, 0.125}});
    expect(x.to(float64).to(int64, bits), {int64, {INT64_MIN, 0x3ff8L << 48}});
    expect(given({int32, {0x7f800000, 1}}).to(float32, bits), {float32, {infinity, 0x1p-149}});
    expect(given({int8, {-1, 5}}).to(uint8, bits), {uint8, {255, 5}});
    expect(given({uint16, {0x7d01, 0xffff}}).to(float16, bits).to(uint16, bits), {uint16, {0x7d01, 0xffff}});
  });
}

TEST(CastRules, AStoreConvertsToThePointersType) {
  run([] {
    const Tensor i = tl::arange(0, 4);
    const Tensor x = given({float32, {0, 0.5, -2.7, 2049}});
    tl::store(output({float16, {0, 0.5, -2.7, 2048}}) + i, x);
    tl::store(output({int16, {0, 0, -2, 2049}}) + i, x);
    tl::store(output({int8, {0, 100, -56, 44}}) + i, i * 100);
    tl::store(output({float64, {0, 0, 1, 1}}) + i, i > 1);
    tl::store(output({int1, {0, 1, 1, 1}}) + i, i * 2);
    tl::store(output({bfloat16, {3, 3, 3, 3}}) + i, 3);
  });
}

TEST(CastRules, APointerBecomesAnotherPointerOrAnInteger) {
  run([] {
    const Tensor words = input({int32, {0x04030201, -2}});
    const Tensor i = tl::arange(0, 8);
    expect(tl::load(words.to(tl::pointer_type(int8)) + i), {int8, {1, 2, 3, 4, -2, -1, -1, -1}});
    expect((words + i).to(int64) - words.to(int64), {int64, {0, 4, 8, 12, 16, 20, 24, 28}});
    expect(tl::load((words.to(uint64) + 4).to(tl::pointer_type(int32))), scalar_of(int32, -2));
  });
}

}  // namespace
}  // namespace tegula::test

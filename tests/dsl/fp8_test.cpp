#include <algorithm>
#include <cmath>

#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

constexpr CastOptions bits{.bitcast = true};
constexpr CastOptions rtz{.fp_downcast_rounding = "rtz"};

class Fp8 : public testing::TestWithParam<DType> {
 protected:
  /// As the OCP's specification of the two formats defines it.
  Value value_of(int code) const {
    if (code >= 0x80) return -value_of(code - 0x80);
    if (code > largest) return code == 0x7c ? infinity : not_a_number;
    const int exponent = code >> fraction_bits, fraction = code % (1 << fraction_bits);
    return std::ldexp(Value(exponent == 0 ? fraction : fraction + (1 << fraction_bits)),
                      std::max(exponent, 1) - bias - fraction_bits);
  }

  /// The code of each finite value's own sign and magnitude, with the largest for those that are not finite.
  int finite(int code) const { return (code & 0x80) | std::min(code & 0x7f, largest); }
  /// The next one away from zero, where there is one.
  int next(int code) const { return finite(finite(code) + 1); }

  const DType type = GetParam();
  const int fraction_bits = type == float8e4nv ? 3 : 2;
  const int bias = type == float8e4nv ? 7 : 15;
  const int largest = type == float8e4nv ? 0x7e : 0x7b;
};

INSTANTIATE_TEST_SUITE_P(, Fp8, testing::Values(float8e4nv, float8e5), testing::PrintToStringParamName());

TEST_P(Fp8, EveryCodeWidensExactlyAndComesBack) {
  run([&] {
    const Tensor x = given(generate(uint8, {256}, std::identity())).to(type, bits);
    const Block codes =
        generate(uint8, {256}, [&](int code) { return std::isnan(value_of(code)) ? 0x7f : finite(code); });
    for (const DType wide : float_types) {
      const Block values = generate(wide, {256}, [&](int code) { return value_of(code); });
      expect(x.to(wide), values);
      expect(given(values).to(type).to(uint8, bits), codes);
    }
  });
}

TEST_P(Fp8, EveryTieRoundsToEvenOrTowardZero) {
  run([&] {
    const auto between = [&](DType wide, Value share) {
      return given(
          generate(wide, {256}, [&](int i) { return value_of(finite(i)) * (1 - share) + value_of(next(i)) * share; }));
    };
    const Block lower = generate(uint8, {256}, [&](int i) { return finite(i); });
    const Block upper = generate(uint8, {256}, [&](int i) { return next(i); });
    const Block even = each(uint8, lower, upper, [](Value p, Value q) { return std::fmod(p, 2) == 0 ? p : q; });
    expect(between(float32, 0.5).to(type).to(uint8, bits), even);
    expect(between(float32, 0.5 - 0x1p-18).to(type).to(uint8, bits), lower);
    expect(between(float32, 0.5 + 0x1p-18).to(type).to(uint8, bits), upper);
    expect(between(float64, 0.5 + 0x1p-40).to(type).to(uint8, bits), upper);
    expect(between(float32, 1 - 0x1p-18).to(type, rtz).to(uint8, bits), lower);
    expect(between(float64, 1 - 0x1p-40).to(type, rtz).to(uint8, bits), lower);
  });
}

TEST_P(Fp8, NarrowingSaturatesAndKeepsNanAndTheSignOfZero) {
  run([&] {
    const Value top = value_of(largest);
    const Tensor x = given({float32, {top * 1.07, top * 1.2, -1e30, infinity, -infinity, not_a_number, 1e-30, -1e-40}});
    const Block expected{float32, {top, top, -top, top, -top, not_a_number, 0, -0.0}};
    expect(x.to(type).to(float32), expected);
    expect(x.to(type, rtz).to(float32), expected);
    expect(given({int32, {-3, 1 << 30}}).to(type).to(int32), {int32, {-3, top}});
  });
}

TEST_P(Fp8, ArithmeticRoundsOnceAndMemoryHoldsBytes) {
  run([&] {
    const Tensor i = tl::arange(0, 4);
    const Tensor x = given({type, {1, -1.5, 16, 0.25}});
    expect(x + x * 2.0, {type, {3, type == float8e4nv ? -4.5 : -4, 48, 0.75}});
    expect(-x, {type, {-1, 1.5, -16, -0.25}});
    expect(tl::abs(x) > 1.0, {int1, {0, 1, 1, 0}});
    expect(tl::sum(x), scalar_of(type, 16));
    expect(tl::load(input({type, {5, 6}}) + i, i < 2, -7.0), {type, {5, 6, -7, -7}});
    tl::store(output({type, {0, 8, 16, 24}}) + i, i * 8.1);
    const Block many = random_block(type, {2048}, -8, 8);
    expect(given(many), many);
  });
}

TL_KERNEL(widen_scalars, Tensor out, Tensor a, Tensor b) {
  tl::store(out, a);
  tl::store(out + 1, b);
}

TEST(Fp8Rules, AScalarArgumentKeepsItsType) {
  const Array out(float32, {2});
  widen_scalars[1](out, scalar(1.1, float8e4nv), scalar(-1e9, float8e5));
  EXPECT_TRUE(holds(out, {float32, {1.125, -57344}}));
  EXPECT_EQ(Float8E4(-1.1).bits, 0xb9);
  EXPECT_EQ(Float8E5(3.4), 3.5F);
}

TEST(Fp8Rules, ItMeetsOtherFloatsInTheWiderTypeButNoIntegers) {
  const auto some = [](DType dtype) { return tl::zeros({4}, dtype); };
  trace([&] {
    EXPECT_EQ((some(float8e5) + some(float8e5)).dtype(), float8e5);
    EXPECT_EQ((some(float8e5) + some(float8e4nv)).dtype(), float16);
    EXPECT_EQ((some(float8e4nv) * some(float16)).dtype(), float16);
    EXPECT_EQ((some(float8e4nv) * some(bfloat16)).dtype(), float32);
    EXPECT_EQ((some(float64) - some(float8e5)).dtype(), float64);
    EXPECT_EQ((some(float8e4nv) * 2).dtype(), float8e4nv);
    EXPECT_EQ((some(float8e4nv) / some(float8e4nv)).dtype(), float32);
  });
  EXPECT_TRUE(refused({"fp8e5", "int32", "Cast"}, [&] { (void)(at_fault(some(float8e5)) + some(int32)); }));
  EXPECT_TRUE(refused({"atomic_add", "fp8e4nv"}, [] { tl::atomic_add(at_fault(input({float8e4nv, {0}})), 1.0); }));
}

}  // namespace
}  // namespace tegula::test

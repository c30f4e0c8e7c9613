#include <cmath>

#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

const std::vector<Value> edges = {0, -0.0, 1,     -1,  0.1,  -0.3,     1.5,       -2.5,
                                  3, 1e-3, 255.5, 6e4, 6e-8, infinity, -infinity, not_a_number};

/// The gap between 1 and the next number.
double epsilon(DType dtype) {
  return dtype == float16 ? 0x1p-10 : dtype == bfloat16 ? 0x1p-7 : dtype == float32 ? 0x1p-23 : 0x1p-52;
}

DType widened(DType dtype) { return dtype == float64 ? float64 : float32; }

class Floats : public testing::TestWithParam<DType> {};

INSTANTIATE_TEST_SUITE_P(, Floats, testing::ValuesIn(float_types), testing::PrintToStringParamName());

TEST_P(Floats, ArithmeticRoundsToItsOwnType) {
  run([type = GetParam()] {
    const auto [a, b] = all_pairs(type, edges);
    const Tensor x = given(a);
    const Tensor y = given(b);
    // In double, so that fp64 is rounded only once.
    expect(x + y, each(type, a, b, std::plus<double>()));
    expect(x - y, each(type, a, b, std::minus<double>()));
    expect(x * y, each(type, a, b, std::multiplies<double>()));
    expect(x / y, each(widened(type), a, b, std::divides<double>()), 2 * epsilon(widened(type)));
    expect(x % y, each(widened(type), a, b, [](Value p, Value q) { return std::fmod(p, q); }));
    expect(-x, each(type, a, std::negate()));
    expect(tl::abs(x), each(type, a, [](Value p) { return std::abs(p); }));
    expect(tl::floor(x), each(type, a, [](Value p) { return std::floor(p); }));
    expect(tl::ceil(x), each(type, a, [](Value p) { return std::ceil(p); }));
    expect(x + 0.0, each(type, a, [](Value p) { return p == 0 ? 0 : p; }));
    expect(x * 0.0, each(type, a, [](Value p) { return p * 0; }));
    expect(x * -0.0, each(type, a, [](Value p) { return -p * 0; }));
  });
}

TEST_P(Floats, NanComparesUnequalAndExtremaIgnoreItUnlessAsked) {
  run([type = GetParam()] {
    const auto [a, b] = all_pairs(type, edges);
    const Tensor x = given(a);
    const Tensor y = given(b);
    expect_comparisons(x, y, a, b);
    expect(tl::where(x > y, x, y), each(type, a, b, [](Value p, Value q) { return p > q ? p : q; }));

    const Tensor p = given({type, {not_a_number, 1, not_a_number, -infinity, 3, -2, 0, -0.0}});
    const Tensor q = given({type, {1, not_a_number, not_a_number, infinity, 2, 5, -0.0, 0}});
    const Value nan = not_a_number;
    expect(tl::maximum(p, q).to(type), {type, {1, 1, nan, infinity, 3, 5, 0, 0}});
    expect(tl::minimum(p, q).to(type), {type, {1, 1, nan, -infinity, 2, -2, -0.0, -0.0}});
    expect(tl::maximum(p, q, {.propagate_nan = true}).to(type), {type, {nan, nan, nan, infinity, 3, 5, 0, 0}});
    expect(tl::minimum(p, q, {.propagate_nan = true}).to(type), {type, {nan, nan, nan, -infinity, 2, -2, -0.0, -0.0}});
    expect(tl::clamp(p, -1.0, 2.0).to(type), {type, {-1, 1, -1, -1, 2, -1, 0, -0.0}});
    expect(tl::clamp(p, -1.0, 2.0, {.propagate_nan = true}).to(type), {type, {nan, 1, nan, -1, 2, -1, 0, -0.0}});
  });
}

TEST_P(Floats, MathFunctionsAreCloseToTheHosts) {
  run([type = GetParam()] {
    // Halves are computed in fp32, so only their last rounding can differ.
    const double tolerance = (type.itemsize() == 2 ? 1 : 8) * epsilon(type);
    const Block a = generate(type, {64}, [](int i) { return (i - 31.7) / 8; });
    const Block b = generate(type, {64}, [](int i) { return 0.01 + i * i * 0.37; });
    const Tensor x = given(a);
    const Tensor y = given(b);
    expect(tl::exp(x), each(type, a, expl), tolerance);
    expect(tl::exp2(x), each(type, a, exp2l), tolerance);
    expect(tl::sin(x), each(type, a, sinl), tolerance);
    expect(tl::cos(x), each(type, a, cosl), tolerance);
    expect(tl::erf(x), each(type, a, erfl), tolerance);
    expect(tl::sigmoid(x), each(type, a, [](Value p) { return 1 / (1 + std::exp(-p)); }), 2 * tolerance);
    expect(tl::log(y), each(type, b, logl), tolerance);
    expect(tl::log2(y), each(type, b, log2l), tolerance);
    expect(tl::sqrt(y), each(type, b, sqrtl), tolerance);
    expect(tl::rsqrt(y), each(type, b, [](Value p) { return 1 / std::sqrt(p); }), tolerance);
    expect(tl::pow(y, x / 4).to(type), each(type, b, a, [](Value p, Value q) { return std::pow(p, q / 4); }),
           tolerance);
    expect(tl::fdiv(x, y).to(type), each(type, a, b, std::divides()), tolerance);
    expect(tl::sqrt_rn(y), each(type, b, [](double p) { return std::sqrt(p); }));
    expect(tl::div_rn(x, y).to(type), each(type, a, b, std::divides<double>()));
  });
}

TEST(FloatRules, MathFunctionsTakeInfinitiesZerosAndNan) {
  run([] {
    const Value nan = not_a_number;
    const Tensor x = given({float32, {0, -0.0, infinity, -infinity, nan, 1, -200, 256}});
    expect(tl::exp(x), {float32, {1, 1, infinity, 0, nan, 2.718281828, 0, infinity}}, 1e-6);
    expect(tl::exp2(x), {float32, {1, 1, infinity, 0, nan, 2, 0, infinity}}, 1e-6);
    expect(tl::log2(x), {float32, {-infinity, -infinity, infinity, nan, nan, 0, nan, 8}}, 1e-6);
    expect(tl::sqrt(x), {float32, {0, -0.0, infinity, nan, nan, 1, nan, 16}}, 1e-6);
    expect(tl::rsqrt(x), {float32, {infinity, -infinity, 0, nan, nan, 1, nan, 0.0625}}, 1e-6);
    expect(tl::sigmoid(x), {float32, {0.5, 0.5, 1, 0, nan, 0.731058579, 0, 1}}, 1e-6);
  });
}

TEST(FloatRules, FmaRoundsOnce) {
  run([] {
    const Tensor x = given({float32, {1 + 0x1p-13, 3}});
    expect(tl::fma(x, x, -1.0), {float32, {0x1p-12 + 0x1p-26, 8}});
    const Tensor y = given({float64, {1 + 0x1p-30, 3}});
    expect(tl::fma(y, y, -1.0), {float64, {0x1p-29 + 0x1p-60, 8}});
  });
}

TEST(FloatRules, EachOperationOnHalvesRounds) {
  run([] {
    const Tensor x = given({float16, {2048, 6e4}});
    expect(x + 1.0 + 1.0, {float16, {2048, 6e4}});
    expect((x + x).to(float32), {float32, {4096, infinity}});
    expect((given({bfloat16, {256, 258}}) + 1.0).to(float32), {float32, {256, 260}});
  });
}

TEST(FloatRules, MixedTypesConvertBeforeTheyMeet) {
  run([] {
    const Tensor half = given({float16, {1, 0.5}});
    expect(half + given({float32, {0x1p-20, 1e6}}), {float32, {1 + 0x1p-20, 1e6 + 0.5}});
    expect(half * given({int32, {2049, 70000}}), {float16, {2048, infinity}});
    expect(half + given({bfloat16, {0x1p-10, 1e6}}), {float16, {1 + 0x1p-10, infinity}});
    expect(given({bfloat16, {1, 2}}) * given({int32, {2049, 70001}}), {float32, {2049, 140002}});
    expect(given({float64, {1, 2}}) * given({float32, {0.1, 0.1}}), {float64, {0.1F, 0.2F}});
    expect(tl::true_divide(given({int32, {7, -1}}), given({int8, {2, 4}})), {float32, {3.5, -0.25}}, 3e-7);
  });
}

TEST(FloatRules, SoftmaxSumsToOneAlongItsAxis) {
  run([] {
    const Tensor x = given({float32, {2, 2}, {1000, 1000, 1000 + std::log(3.0), -infinity}});
    expect(tl::softmax(x), {float32, {2, 2}, {0.25, 1, 0.75, 0}}, 1e-4);
    expect(tl::softmax(x, 1), {float32, {2, 2}, {0.5, 0.5, 1, 0}}, 1e-6);
  });
}

}  // namespace
}  // namespace tegula::test

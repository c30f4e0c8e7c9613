// The bounds that docs/language.md states, over a wide range of arguments.
#include <cmath>
#include <random>

#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

constexpr int samples = 1024;

using Function = Tensor (*)(const Operand&);

/// The worst error over arguments whose exponents are in a range, as a share of `4 + ulps_per_unit * |x|`.
double worst_share(DType dtype, Function function, Value (*exact)(Value), int low, int high, bool is_signed,
                   double ulps_per_unit = 0) {
  std::mt19937 random(1);
  const Block arguments = generate(dtype, {samples}, [&](int i) {
    const Value magnitude = std::exp2(std::uniform_real_distribution<Value>(low, high)(random));
    return is_signed && i % 2 == 1 ? -magnitude : magnitude;
  });
  const Array out(dtype, {samples});
  const auto body = [&](std::span<detail::Traced> pointers) {
    const Tensor i = tl::program_id(0) * 128 + tl::arange(0, 128);
    tl::store(detail::unpack<Tensor>(pointers[1]) + i, function(tl::load(detail::unpack<Tensor>(pointers[0]) + i)));
  };
  constexpr auto tensor = detail::ParameterKind::tensor;
  Kernel({"apply", Location::current(), {{"x", tensor}, {"out", tensor}}, body})[samples / 128](to_array(arguments),
                                                                                                out);
  const Block results = to_block(out);
  Value worst = 0;
  for (int i = 0; i < samples; ++i) {
    const Value wanted = exact(arguments[i]);
    const Value ulp = std::ldexp(Value{1}, std::ilogb(wanted) - (dtype == float32 ? 23 : 52));
    const Value share = std::abs(results[i] - wanted) / ulp / (4 + ulps_per_unit * std::abs(arguments[i]));
    if (!(share <= worst)) worst = std::isnan(share) ? infinity : share;
  }
  return static_cast<double>(worst);
}

TEST(Accuracy, FunctionsAreWithinFourUlp) {
  for (const DType dtype : {float32, float64}) {
    SCOPED_TRACE(to_string(dtype));
    EXPECT_LE(worst_share(dtype, tl::exp, expl, -20, 6, true, dtype == float32 ? 2 : 0), 1);
    EXPECT_LE(worst_share(dtype, tl::exp2, exp2l, -20, 6, true), 1);
    EXPECT_LE(worst_share(dtype, tl::sin, sinl, -20, 30, true), 1);
    EXPECT_LE(worst_share(dtype, tl::cos, cosl, -20, 30, true), 1);
    EXPECT_LE(worst_share(dtype, tl::erf, erfl, -20, 3, true), 1);
    EXPECT_LE(worst_share(dtype, tl::log, logl, -100, 100, false), 1);
    EXPECT_LE(worst_share(dtype, tl::log2, log2l, -100, 100, false), 1);
    EXPECT_LE(worst_share(dtype, tl::sqrt, sqrtl, -100, 100, false), 1);
    EXPECT_LE(worst_share(
                  dtype, tl::rsqrt, [](Value x) { return 1 / std::sqrt(x); }, -100, 100, false),
              1);
    EXPECT_LE(worst_share(
                  dtype, [](const Operand& x) { return 3 / x; }, [](Value x) { return 3 / x; }, -100, 100, true),
              1);
    EXPECT_LE(worst_share(
                  dtype, [](const Operand& x) { return tl::pow(x, 2.5); }, [](Value x) { return std::pow(x, 2.5L); },
                  -30, 30, false),
              1);
  }
}

}  // namespace
}  // namespace tegula::test

// Most inputs are small integers, whose products and sums are exact in every precision, so results must be equal.
#include <gtest/gtest.h>
#include <tegula/tegula.h>

#include <functional>
#include <numeric>
#include <random>

#include "kernels/configs.h"
#include "references.h"
#include "tests/support/backend.h"

namespace tegula::test {
namespace {

using kernels::Pin;
using kernels::Precision;
using kernels::RzLinear;

struct Arithmetic {
  const char* name;
  DType dtype;
  Precision precision;
};

void PrintTo(const Arithmetic& arithmetic, std::ostream* out) { *out << arithmetic.name; }

constexpr Arithmetic ieee{"fp32", float32, Precision::ieee}, tf32{"tf32", float32, Precision::tf32};
constexpr Arithmetic fp16{"fp16", float16, Precision::half}, bf16{"bf16", bfloat16, Precision::half};

template <class Distribution = std::uniform_int_distribution<int>>
RzLinearInputs random_inputs(std::int64_t m, std::int64_t k, std::int64_t n, std::int64_t slots,
                             Distribution distribution = Distribution(-4, 4)) {
  std::mt19937 random(m + k + n);
  const auto draw = [&](std::int64_t count) {
    Numbers numbers(count);
    for (double& number : numbers) number = distribution(random);
    return numbers;
  };
  return {m, k, n, draw(m * k), draw(slots), draw(n), draw(m * n)};
}

/// A layer with its arrays on the device.
struct Call {
  Call(const Arithmetic& arithmetic, const RzLinear& settings, const RzLinearInputs& in)
      : layer(settings),
        dtype(arithmetic.dtype),
        x(upload(in.x, dtype, {in.m, in.k})),
        table(upload(in.table, dtype, {std::ssize(in.table)})),
        grad_y(upload(in.grad_y, dtype, {in.m, in.n})),
        expected(rzlinear_reference(settings, in)) {
    layer.tf32 = arithmetic.precision == Precision::tf32;
    if (std::ssize(in.bias) == in.n) bias = upload(in.bias, dtype, {in.n});
  }

  Array blank(const View& like) const { return poisoned(dtype, {like.shape().begin(), like.shape().end()}); }

  Numbers y(const Pin& pin = {}) const {
    const Array out = blank(grad_y);
    kernels::rzlinear(layer, x, table, bias, out, {}, pin);
    return download(out);
  }

  Numbers grad_x(const Pin& pin = {}) const {
    const Array out = blank(x);
    kernels::rzlinear_gradients(layer, x, table, grad_y, {.x = out}, {}, pin, {});
    return download(out);
  }

  Numbers grad_table(const Pin& pin = {}, const kernels::Options& options = {}) const {
    const Array out = blank(table);
    kernels::rzlinear_gradients(layer, x, table, grad_y, {.table = out}, options, {}, pin);
    return download(out);
  }

  /// Checks y, and all the gradients from one call. The emulator does not tune, since each config costs a compile.
  void expect_exact() const {
    const auto configs = kernels::rzlinear_configs(dtype != float32 ? Precision::half
                                                   : layer.tf32     ? Precision::tf32
                                                                    : Precision::ieee);
    const auto first = [](const std::vector<Config>& list) { return backend() == Backend::emulator ? list[0] : Pin(); };
    const Array of_x = blank(x), of_table = blank(table), of_bias = poisoned(dtype, {grad_y.shape().back()});
    kernels::rzlinear_gradients(layer, x, table, grad_y, {of_x, of_table, of_bias}, {}, first(configs.few_rows),
                                first(configs.table_gradient));
    EXPECT_EQ(y(first(configs.few_rows)), rounded(expected.y, dtype));
    EXPECT_EQ(download(of_x), rounded(expected.grad_x, dtype));
    EXPECT_EQ(download(of_table), rounded(expected.grad_table, dtype));
    EXPECT_EQ(download(of_bias), rounded(expected.grad_bias, dtype));
  }

  RzLinear layer;
  DType dtype;
  Array x, table, grad_y;
  std::optional<Array> bias;
  RzLinearResults expected;
};

class EachPrecision : public testing::TestWithParam<Arithmetic> {};
INSTANTIATE_TEST_SUITE_P(RzLinear, EachPrecision, testing::Values(ieee, tf32, fp16, bf16),
                         testing::PrintToStringParamName());

TEST_P(EachPrecision, MatchesTheDefinitionOnRaggedSizes) {
  Call(GetParam(), {.scale = -0.75}, random_inputs(37, 70, 131, 3001)).expect_exact();
  if (backend() == Backend::emulator) return;
  Call(GetParam(), {}, random_inputs(1, 1, 1, 2049)).expect_exact();
  Call(GetParam(), {}, random_inputs(300, 208, 80, 4096)).expect_exact();
}

/// Checks each config's results on the calls that `next_calls` gives.
void expect_under_every_config(Precision precision, const std::function<std::span<const Call>()>& next_calls) {
  const auto expect = [&](const Config& config, auto compute, Numbers RzLinearResults::*result) {
    for (const Call& call : next_calls()) {
      EXPECT_EQ(compute(call), rounded(call.expected.*result, call.dtype))
          << "chunk " << call.layer.chunk_rows << " x " << call.layer.chunk_columns << ", " << to_string(config);
    }
  };
  const kernels::RzLinearConfigs configs = kernels::rzlinear_configs(precision);
  for (const auto& list : {configs.few_rows, configs.many_rows}) {
    for (const Config& config : list) {
      expect(
          config, [&](const Call& call) { return call.y(config); }, &RzLinearResults::y);
      expect(
          config, [&](const Call& call) { return call.grad_x(config); }, &RzLinearResults::grad_x);
    }
  }
  for (const Config& config : configs.table_gradient)
    expect(
        config, [&](const Call& call) { return call.grad_table(config); }, &RzLinearResults::grad_table);
}

TEST_P(EachPrecision, EveryConfigServesAlignedSizes) {
  const Call call(GetParam(), {}, random_inputs(70, 256, 256, 4096));
  expect_under_every_config(GetParam().precision, [&] { return std::span(&call, 1); });
}

TEST(RzLinear, PersistentProgramsTakeEveryTile) {
  const int tiles = Device::automatic().properties().processors + 3;
  const Call call(tf32, {}, random_inputs(2, 64, 128 * tiles, 4096));
  const std::vector<Config> configs = kernels::rzlinear_configs(Precision::tf32).many_rows;
  ASSERT_TRUE(configs.back()["PERSISTENT"].as<bool>());
  EXPECT_EQ(call.y(configs.back()), rounded(call.expected.y, call.dtype));
}

TEST_P(EachPrecision, EveryConfigServesAnyChunk) {
  std::vector<Call> calls;
  for (const auto& [rows, columns] : {std::pair(32, 32), {1, 1}, {3, 5}, {24, 40}, {160, 256}}) {
    const RzLinear layer{.chunk_rows = rows, .chunk_columns = columns, .scale = 0.5};
    calls.emplace_back(GetParam(), layer, random_inputs(rows == 32 ? 261 : 19, 150, 139, rows * columns + 997));
  }
  // Each pair costs the emulator a compile, so there the chunks take turns.
  std::size_t turn = GetParam().dtype == bfloat16 ? 2 : 0;
  const bool in_turns = backend() == Backend::emulator;
  expect_under_every_config(GetParam().precision, [&] {
    return in_turns ? std::span(calls).subspan(turn++ % calls.size(), 1) : std::span(calls);
  });
}

TEST_P(EachPrecision, RoundsNoMoreThanItsPrecisionMust) {
  const auto [name, dtype, precision] = GetParam();
  RzLinearInputs in = random_inputs(20, 256, 256, 4096, std::normal_distribution<double>());
  for (Numbers* numbers : {&in.x, &in.table, &in.bias, &in.grad_y}) *numbers = rounded(*numbers, dtype);
  const Call call(GetParam(), {.scale = 0.3}, in);

  // tf32 cuts each of two operands by up to 2^-10. The 16-bit types round only the result.
  const double bound = precision == Precision::ieee ? 1e-6
                       : dtype == bfloat16          ? 0x1p-8
                       : dtype == float16           ? 0x1p-11
                                                    : 0x1p-9;
  const double y_error = worst_row_error(call.y(), call.expected.y, in.n);
  EXPECT_LT(y_error, bound);
  EXPECT_GT(y_error, bound / 100) << "another precision was used";
  EXPECT_LT(worst_row_error(call.grad_x(), call.expected.grad_x, in.k), bound);
  EXPECT_LT(worst_row_error(call.grad_table(), call.expected.grad_table, std::ssize(in.table)), bound);
}

TEST(RzLinear, TheTunersChoiceChangesNoBit) {
  for (const Arithmetic& arithmetic : {ieee, tf32, bf16}) {
    const Call call(arithmetic, {}, random_inputs(70, 256, 256, 4096, std::normal_distribution<double>()));
    const kernels::RzLinearConfigs configs = kernels::rzlinear_configs(arithmetic.precision);
    for (const auto& list : {configs.few_rows, configs.many_rows}) {
      for (std::size_t i = 1; i < list.size(); ++i) {
        EXPECT_EQ(call.y(list[i]), call.y(list[0])) << to_string(list[i]);
        EXPECT_EQ(call.grad_x(list[i]), call.grad_x(list[0])) << to_string(list[i]);
      }
    }
  }
}

TEST(RzLinear, ChunksStartWherePublished) {
  RzLinearInputs in{2, 70, 131, Numbers(140), Numbers(65536), Numbers(131), Numbers(262)};
  std::iota(in.table.begin(), in.table.end(), 0);
  in.x[0] = in.x[70 + 32] = 1;
  const Numbers y = Call(ieee, {}, in).y();
  EXPECT_EQ((Numbers{y[0], y[64], y[131], y[131 + 64]}), (Numbers{18816, 12270, 18517, 11971}));
}

TEST(RzLinear, HashIsExactForAnyNumbers) {
  const std::int64_t big = INT64_MAX;
  // Each side of the largest modulus that 32 bits serve, and the two extremes.
  for (const std::int64_t p :
       {std::int64_t{1}, std::int64_t{65536}, std::int64_t{65537}, std::int64_t{4294967291}, std::int64_t{1} << 32}) {
    SCOPED_TRACE(p);
    const RzLinear layer{3, 5, {p, big, big - 1, big / 3, big - 77, big / 7, 0, big - 12345}};
    Call(ieee, layer, random_inputs(3, 70, 131, 1001)).expect_exact();
  }
}

TEST(RzLinear, HashIsExactWhereOnlyTheLastChunksNeed64Bits) {
  if (backend() == Backend::emulator) GTEST_SKIP() << "too slow to emulate";
  const RzLinear layer{1, 1, {65521, 65520, 65519, 65518, 65517, 65516, 0, 65515}};
  Call(ieee, layer, random_inputs(1, 2, 66'000, 1001)).expect_exact();
}

TEST(RzLinear, IgnoresSlotsThatNoWeightReads) {
  RzLinearInputs in = random_inputs(5, 70, 131, 65536);
  Numbers table(in.table.size(), NAN);
  for (std::int64_t i = 0; i < in.k * in.n; ++i) {
    const std::int64_t slot = slot_of({}, std::ssize(table), i / in.n, i % in.n);
    table[slot] = in.table[slot];
  }
  in.table = table;
  Call(tf32, {}, in).expect_exact();
}

TEST(RzLinear, TakesAnyLeadingDimensionsAndNoBias) {
  RzLinearInputs in = random_inputs(6, 70, 131, 3001);
  in.bias.clear();
  const Call call(ieee, {}, in);
  const Array y = poisoned(float32, {2, 1, 3, 131}), grad_x = poisoned(float32, {2, 1, 3, 70});
  const View x = call.x.reshape({2, 1, 3, 70});
  kernels::rzlinear({}, x, call.table, std::nullopt, y);
  kernels::rzlinear_gradients({}, x, call.table, call.grad_y.reshape({2, 1, 3, 131}), {.x = grad_x});
  EXPECT_EQ(download(y), call.expected.y);
  EXPECT_EQ(download(grad_x), call.expected.grad_x);

  const Array one_row = poisoned(float32, {131});
  kernels::rzlinear({}, x.slice(0, 70), call.table, std::nullopt, one_row);
  EXPECT_EQ(download(one_row), Numbers(call.expected.y.begin(), call.expected.y.begin() + 131));
}

TEST(RzLinear, AnySizeMayBeZero) {
  for (const auto& [m, k, n] : {std::array{0, 70, 131}, {5, 0, 131}, {5, 70, 0}})
    Call(ieee, {}, random_inputs(m, k, n, 3001)).expect_exact();
}

TEST(RzLinear, WorkspaceIsNoLargerThanTheTableAndItsGradientAndMayHoldAnything) {
  const Call call(bf16, {}, random_inputs(20, 256, 256, 4096));
  const std::size_t bytes = kernels::rzlinear_workspace_bytes(call.table);
  EXPECT_LE(bytes, 2 * call.table.bytes());
  EXPECT_EQ(kernels::rzlinear_workspace_bytes(Array(float32, {4096})), 0);
  const Array workspace(std::vector<std::uint8_t>(bytes, 0xff));
  for (int i = 0; i < 2; ++i)
    EXPECT_EQ(call.grad_table({}, {.workspace = workspace}), rounded(call.expected.grad_table, bfloat16));
}

TEST(RzLinear, OnceTunedNeitherAllocatesNorWaits) {
  if (backend() != Backend::emulator) GTEST_SKIP() << "only the emulator counts";
  const Call call(bf16, {}, random_inputs(20, 256, 256, 4096));
  const Array y = call.blank(call.grad_y), grad_x = call.blank(call.x), grad_table = call.blank(call.table);
  const Array grad_bias = call.blank(*call.bias), workspace(float32, {4096});
  const kernels::Options options{Stream(y.device()), workspace};
  for (const bool capturing : {false, true}) {
    emulator().reset();
    emulator().set_capturing(options.stream.handle(), capturing);
    kernels::rzlinear({}, call.x, call.table, call.bias, y, options);
    kernels::rzlinear_gradients({}, call.x, call.table, call.grad_y, {grad_x, grad_table, grad_bias}, options);
  }
  EXPECT_EQ(emulator().counters().synchronizations + emulator().counters().allocations, 0);
  emulator().set_capturing(options.stream.handle(), false);
  EXPECT_EQ(download(grad_table), rounded(call.expected.grad_table, bfloat16));
}

TEST(RzLinear, ReachesPastTwoToThe31Elements) {
  if (backend() != Backend::gpu) GTEST_SKIP() << "only on a GPU";
  // The rows that are not zero come last, where the grid is also past 65,535.
  RzLinearInputs in = random_inputs(40, 128, 128, 3001);
  const Call call(bf16, {}, in);
  const Shape shape = {(std::int64_t{1} << 24) + in.m, 128};
  const Array x = Array::zeros(bfloat16, shape), grad_y = Array::zeros(bfloat16, shape), out(bfloat16, shape);
  const Array grad_table = call.blank(call.table), grad_bias = call.blank(*call.bias);
  const auto tail = [&](const View& view) { return view.slice(std::int64_t{1} << 31, call.x.size()); };
  tail(x).copy_from(call.x);
  tail(grad_y).copy_from(call.grad_y);

  kernels::rzlinear({}, x, call.table, call.bias, out);
  EXPECT_EQ(download(tail(out)), rounded(call.expected.y, bfloat16));
  const Config scatter = kernels::rzlinear_configs(Precision::half).table_gradient[0];
  kernels::rzlinear_gradients({}, x, call.table, grad_y, {out, grad_table, grad_bias}, {}, {}, scatter);
  EXPECT_EQ(download(tail(out)), rounded(call.expected.grad_x, bfloat16));
  EXPECT_EQ(download(grad_table), rounded(call.expected.grad_table, bfloat16));
  EXPECT_EQ(download(grad_bias), rounded(call.expected.grad_bias, bfloat16));
}

}  // namespace
}  // namespace tegula::test

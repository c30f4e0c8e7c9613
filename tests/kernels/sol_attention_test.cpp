#include <gtest/gtest.h>
#include <tegula/tegula.h>

#include <cmath>
#include <random>

#include "kernels/configs.h"
#include "references.h"
#include "tests/support/backend.h"
#include "tests/support/errors.h"

namespace tegula::test {
namespace {

using kernels::SolAttention;

/// For each query's output. Its weights and then its result are rounded to bf16, each by up to 2^-8.
constexpr double tolerance = 0x1p-7;
/// Scores are near 1, so fp32 is far too exact to move one this far across its bar.
constexpr double least_margin = 1e-4;

/// As in a video, the tokens of a block share a direction.
AttentionInputs random_inputs(std::int64_t batch, std::int64_t heads, std::int64_t tokens) {
  std::mt19937 random(tokens);
  std::normal_distribution<float> normal;
  const auto draw = [&] {
    Numbers numbers, shared(128);
    for (std::int64_t row = 0; row < batch * heads * tokens; ++row) {
      if (row % tokens % 64 == 0) std::ranges::generate(shared, [&] { return normal(random); });
      for (const double common : shared) numbers.push_back(common + normal(random));
    }
    return rounded(numbers, float32);
  };
  return {batch, heads, tokens, draw(), draw(), draw()};
}

/// Tuning runs each config several times, which is too slow to emulate.
kernels::Pin usual_pin() {
  return backend() == Backend::emulator ? kernels::sol_attention_configs()[0] : kernels::Pin();
}

Numbers run(const SolAttention& settings, const AttentionInputs& in, DType dtype, const kernels::Pin& pin = usual_pin(),
            const kernels::Options& options = {}) {
  const Shape shape = {in.batch, in.heads, in.tokens, 128};
  const Array out = poisoned(dtype, {in.batch, in.tokens, in.heads, 128});
  kernels::sol_attention(settings, upload(in.q, dtype, shape), upload(in.k, dtype, shape), upload(in.v, dtype, shape),
                         out, options, pin);
  return download(out);
}

/// Gives the share of blocks that are exact.
double expect_definition(const SolAttention& settings, const AttentionInputs& in, DType dtype,
                         const kernels::Pin& pin = usual_pin()) {
  SCOPED_TRACE(testing::Message() << in.tokens << " tokens of " << to_string(dtype));
  const SolAttentionResults expected = sol_attention_reference(settings, in);
  const Numbers out = run(settings, in, dtype, pin);
  EXPECT_GT(expected.margin, least_margin) << "these inputs are too near the threshold to test with";
  EXPECT_LT(worst_row_error(out, expected.out, 128), tolerance);
  EXPECT_EQ(out, rounded(out, bfloat16));
  return expected.exact_share;
}

TEST(SolAttention, MatchesTheDefinitionAtShortLengths) {
  for (const DType dtype : {float32, bfloat16}) {
    for (const int tokens : {1, 63, 64, 65, 200}) expect_definition({}, random_inputs(1, 1, tokens), dtype);
  }
}

TEST(SolAttention, MatchesTheDefinitionWithMoreSummariesThanOneTile) {
  const AttentionInputs in = random_inputs(1, 1, 4100);
  const double exact_share = expect_definition({}, in, float32);
  EXPECT_GT(exact_share, 0.15);
  EXPECT_LT(exact_share, 0.26);
}

TEST(SolAttention, KeepsBatchesAndHeadsApart) { expect_definition({}, random_inputs(2, 3, 200), float32); }

void expect_definition_under_every_config(DType dtype) {
  for (const Config& config : kernels::sol_attention_configs()) {
    SCOPED_TRACE(to_string(config));
    EXPECT_LT(expect_definition({}, random_inputs(1, 1, 460), dtype, config), 0.6);
  }
}

TEST(SolAttention, EveryConfigServesFp32) { expect_definition_under_every_config(float32); }
TEST(SolAttention, EveryConfigServesBf16) { expect_definition_under_every_config(bfloat16); }

TEST(SolAttention, ScaleMayBeNegativeZeroOrLarge) {
  for (const double scale : {-0.1, 0.0, 4.0, -4.0}) {
    SCOPED_TRACE(scale);
    expect_definition({.tau = 0.5, .scale = scale}, random_inputs(1, 1, 450), bfloat16);
  }
}

TEST(SolAttention, HugeTauLeavesOnlyNeighboursExact) {
  EXPECT_DOUBLE_EQ(expect_definition({.tau = 1e30}, random_inputs(1, 1, 512), bfloat16), 22.0 / 64);
}

TEST(SolAttention, EqualsDenseAttentionWhereEveryBlockIsExact) {
  for (const auto& [tokens, tau] : {std::pair(100, 5.0), {128, 5.0}, {330, -1e9}}) {
    const SolAttention settings{.tau = tau};
    const AttentionInputs in = random_inputs(1, 2, tokens);
    EXPECT_LT(worst_row_error(run(settings, in, float32), dense_attention_reference(settings.scale, in), 128),
              tolerance)
        << tokens;
  }
}

TEST(SolAttention, VarianceSurvivesAnOffsetThatAllKeysShare) {
  // Channel 0 of the keys is 254 in one block and 255 in six, which so score 6^-1/2 deviations above the mean. In fp32,
  // a mean square less a squared mean would misplace the bar by more than the 0.5% that tau is from that.
  // Channel 1 alternates, which only an exact block shows.
  AttentionInputs in{1, 1, 7 * 64, Numbers(7 * 64 * 128), Numbers(7 * 64 * 128), random_inputs(1, 1, 7 * 64).v};
  for (std::int64_t t = 0; t < in.tokens; ++t) {
    in.q[t * 128] = in.q[t * 128 + 1] = 1;
    in.k[t * 128] = t < 64 ? 254 : 255;
    in.k[t * 128 + 1] = t % 2 == 0 ? 2 : -2;
  }
  EXPECT_NEAR(expect_definition({.tau = 0.995 / std::sqrt(6), .scale = 1}, in, bfloat16), 44.0 / 49, 1e-9);
  EXPECT_NEAR(expect_definition({.tau = 1.005 / std::sqrt(6), .scale = 1}, in, bfloat16), 19.0 / 49, 1e-9);
}

TEST(SolAttention, ArraysNeedNoAlignment) {
  const AttentionInputs in = random_inputs(1, 1, 200);
  const Array memory(bfloat16, {4 * std::ssize(in.q) + 1});
  const auto place = [&](int index, const Numbers& numbers) {
    const View view = memory.slice(1 + index * std::ssize(numbers), std::ssize(numbers));
    view.copy_from(upload(numbers, bfloat16, {view.size()}));
    return view.reshape({1, 1, 200, 128});
  };
  const View out = place(3, Numbers(in.q.size(), NAN)).reshape({1, 200, 1, 128});
  kernels::sol_attention({}, place(0, in.q), place(1, in.k), place(2, in.v), out, {}, usual_pin());
  EXPECT_LT(worst_row_error(download(out), sol_attention_reference({}, in).out, 128), tolerance);
}

TEST(SolAttention, WorkspaceMayHoldAnything) {
  const AttentionInputs in = random_inputs(1, 2, 200);
  for (const DType dtype : {float32, bfloat16}) {
    const std::size_t bytes = kernels::sol_attention_workspace_bytes(Array(dtype, {1, 2, 200, 128}));
    const Array workspace(std::vector<std::uint8_t>(bytes, 0xff));
    const Numbers expected = run({}, in, dtype);
    for (int i = 0; i < 2; ++i) EXPECT_EQ(run({}, in, dtype, usual_pin(), {.workspace = workspace}), expected);
  }
}

TEST(SolAttention, WorkspaceCopiesOnlyFp32Inputs) {
  const auto bytes = [](DType dtype) {
    return kernels::sol_attention_workspace_bytes(View(nullptr, dtype, {1, 40, 75'600, 128}, Device::cpu()));
  };
  EXPECT_LT(bytes(bfloat16), 140'000'000);
  EXPECT_EQ(bytes(float32) - bytes(bfloat16), std::size_t{2} * 40 * 75'600 * 128 * sizeof(BFloat16));
}

TEST(SolAttention, OnceTunedNeitherAllocatesNorWaits) {
  if (backend() != Backend::emulator) GTEST_SKIP() << "only the emulator counts";
  const Array q = upload(Numbers(128, 3), float32, {1, 1, 1, 128}), out = poisoned(float32, {1, 1, 1, 128});
  const Array workspace(uint8, {static_cast<std::int64_t>(kernels::sol_attention_workspace_bytes(q))});
  const Stream stream(q.device());
  for (const bool capturing : {false, true}) {
    emulator().reset();
    emulator().set_capturing(stream.handle(), capturing);
    kernels::sol_attention({}, q, q, q, out, {stream, workspace});
  }
  EXPECT_EQ(emulator().counters().synchronizations + emulator().counters().allocations, 0);
  emulator().set_capturing(stream.handle(), false);
  EXPECT_EQ(download(out), Numbers(128, 3));
}

TEST(SolAttention, AnySizeButTheHeadsMayBeZero) {
  for (const auto& [batch, heads, tokens] : {std::array{0, 2, 70}, {2, 0, 70}, {2, 2, 0}}) {
    EXPECT_EQ(run({}, random_inputs(batch, heads, tokens), float32), Numbers());
    EXPECT_EQ(kernels::sol_attention_workspace_bytes(Array(float32, {batch, heads, tokens, 128})), 0);
  }
}

TEST(SolAttention, MatchesTheDefinitionAtAVideosLength) {
  if (backend() != Backend::gpu) GTEST_SKIP() << "only on a GPU";
  expect_definition({.tau = 2}, random_inputs(1, 1, 14'040), bfloat16);
}

TEST(SolAttention, ReachesPastTwoToThe31Elements) {
  if (backend() != Backend::gpu) GTEST_SKIP() << "only on a GPU";
  // The batch is also past a grid's 65,535. Only its last member is not zero.
  const AttentionInputs in = random_inputs(1, 1, 200);
  const Shape shape = {84'000, 1, 200, 128};
  const auto last = [&](const View& view) { return view.slice(view.size() - std::ssize(in.q), std::ssize(in.q)); };
  const auto ending_in = [&](const Numbers& numbers) {
    Array array = Array::zeros(bfloat16, shape);
    last(array).copy_from(upload(numbers, bfloat16, {std::ssize(numbers)}));
    return array;
  };
  const Array out(bfloat16, {84'000, 200, 1, 128});
  kernels::sol_attention({}, ending_in(in.q), ending_in(in.k), ending_in(in.v), out);
  EXPECT_LT(worst_row_error(download(last(out)), sol_attention_reference({}, in).out, 128), tolerance);
}

TEST(SolAttention, RefusesWhatDoesNotFit) {
  const Array q(float32, {1, 2, 3, 128}), out(float32, {1, 3, 2, 128}), small(float32, {1, 2, 3, 64});
  const auto fails = [](const SolAttention& settings, const std::array<View, 4>& arrays, Words words,
                        const View& workspace = {}) {
    const auto call = [&] {
      kernels::sol_attention(settings, arrays[0], arrays[1], arrays[2], arrays[3], {.workspace = workspace});
    };
    return fails_with(call, words);
  };
  EXPECT_TRUE(fails({}, {small, small, small, out}, {"head size must be 128", "fp32[1, 2, 3, 64]"}));
  EXPECT_TRUE(fails({}, {q.reshape({2, 3, 128}), q, q, out}, {"[batch, heads, T, 128]", "fp32[2, 3, 128]"}));
  EXPECT_TRUE(fails({}, {Array(float16, {1, 2, 3, 128}), q, q, out}, {"fp32 or bf16", "fp16"}));
  EXPECT_TRUE(fails({}, {q, Array(float32, {1, 2, 4, 128}), q, out}, {"k must have", "fp32[1, 2, 4, 128]"}));
  EXPECT_TRUE(fails({}, {q, q, Array(bfloat16, {1, 2, 3, 128}), out}, {"v must have", "bf16[1, 2, 3, 128]"}));
  EXPECT_TRUE(fails({}, {q, q, q, out.reshape({1, 2, 3, 128})}, {"out must have", "fp32[1, 3, 2, 128]"}));
  EXPECT_TRUE(fails({}, {q, q, out.reshape({1, 2, 3, 128}), out}, {"out must not overlap v"}));
  EXPECT_TRUE(fails({}, {q, q, q, out}, {"out must not overlap the workspace"}, out));
  EXPECT_TRUE(fails({}, {q, q, q, out}, {"workspace must have", "uint8[100]"}, Array(uint8, {100})));
  for (const double bad : {double{NAN}, double{INFINITY}, -double{INFINITY}}) {
    EXPECT_TRUE(fails({.tau = bad}, {q, q, q, out}, {"tau must be finite"}));
    EXPECT_TRUE(fails({.scale = bad}, {q, q, q, out}, {"scale must be finite"}));
  }
}

}  // namespace
}  // namespace tegula::test

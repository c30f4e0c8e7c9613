#include <cmath>

#include "tests/tools/layer_sandbox.h"

namespace tegula::tools {
namespace {

constexpr std::int64_t D = 128;

class AttentionCommand : public LayerSandbox {
 protected:
  template <class T = float>
  void make_input(const Shape& shape) {
    for (const char* name : {"q", "k", "v"}) input.tensors[name] = small_numbers<T>(shape);
  }

  /// The relative L2 distance of the output from dense attention.
  template <class T = float>
  double distance_from_dense(const Safetensors& output, double scale = 1 / std::sqrt(D)) const {
    const Shape& shape = input.tensors.at("q").shape;
    const std::int64_t heads = shape[1], tokens = shape[2];
    const HostTensor& out = output.tensors.at("out");
    EXPECT_EQ(out.dtype, dtype_of<T>);
    EXPECT_EQ(out.shape, (Shape{shape[0], tokens, heads, D}));
    const auto q = input.tensors.at("q").as<T>(), k = input.tensors.at("k").as<T>(), v = input.tensors.at("v").as<T>();

    double error = 0, norm = 0;
    for (std::int64_t i = 0; i < std::ssize(q) / D; ++i) {
      const std::int64_t token = i % tokens, head = i / tokens % heads, batch = i / tokens / heads;
      double total = 0, sums[D] = {};
      for (std::int64_t j = i - token; j < i - token + tokens; ++j) {
        double score = 0;
        for (int d = 0; d < D; ++d) score += q[i * D + d] * k[j * D + d];
        const double weight = std::exp(scale * score);
        total += weight;
        for (int d = 0; d < D; ++d) sums[d] += weight * v[j * D + d];
      }
      for (int d = 0; d < D; ++d) {
        error += std::pow(out.as<T>()[((batch * tokens + token) * heads + head) * D + d] - sums[d] / total, 2);
        norm += std::pow(sums[d] / total, 2);
      }
    }
    return std::sqrt(error / norm);
  }

  /// One rounding to bf16 at its worst.
  static constexpr double rounding = 0x1p-8;
};

TEST_F(AttentionCommand, WritesDenseAttentionForAShortInputThoughTimed) {
  make_input({2, 3, 9, D});
  const Safetensors output = run("attention --time");
  EXPECT_THAT(messages, HasSubstr("the kernels took"));
  EXPECT_LT(distance_from_dense(output), rounding);
  EXPECT_EQ(output.metadata, (Metadata{{"tau", "1"}, {"scale", "0.08838834764831845"}}));
}

TEST_F(AttentionCommand, KeepsBf16AndTakesAScale) {
  make_input<BFloat16>({1, 2, 70, D});
  EXPECT_LT(distance_from_dense<BFloat16>(run("attention --scale 0.05"), 0.05), rounding);
}

TEST_F(AttentionCommand, TauComesFromTheFlagOrElseTheMetadata) {
  make_input({1, 1, 200, D});
  input.metadata = {{"tau", "-1e9"}};
  EXPECT_LT(distance_from_dense(run("attention")), rounding);
  // Now no block is read in full but a block's neighbours.
  EXPECT_GT(distance_from_dense(run("attention --tau 1e9")), 0.1);
  input.metadata = {{"tau", "1e9"}};
  EXPECT_LT(distance_from_dense(run("attention --tau -1e9")), rounding);
}

TEST_F(AttentionCommand, RefusesATauThatIsNotFinite) {
  make_input({1, 1, 1, D});
  for (const char* tau : {"nan", "inf", "-inf", "1e999", "0,5"}) {
    expect_refused(sformat("attention --tau={}", tau), 2, sformat("--tau: '{}' is not a finite number", tau));
  }
  input.metadata = {{"tau", "nan"}};
  expect_refused("attention", 1, R"(in: the tau in its metadata, "nan", is not a finite number)");
}

TEST_F(AttentionCommand, NamesWhatIsMissingOrDoesNotFit) {
  make_input({1, 5, D});
  expect_refused("attention", 1, "in: q has the shape [1, 5, 128], and attention takes [batch, heads, T, 128]");
  make_input({1, 1, 5, 64});
  expect_refused("attention", 1, "the head size must be 128");
  make_input<Float8E5>({1, 1, 5, D});
  expect_refused("attention", 1, "q must be fp32 or bf16, but got fp8e5");
  make_input({1, 1, 5, D});
  input.tensors["v"] = small_numbers({1, 1, 6, D});
  expect_refused("attention", 1, "[1, 1, 6, 128]");
  input.tensors.erase("k");
  expect_refused("attention", 1, R"(in: has no tensor "k" (it holds "q", "v"))");
}

}  // namespace
}  // namespace tegula::tools

#include <array>

#include "tests/tools/layer_sandbox.h"

namespace tegula::tools {
namespace {

// With small whole numbers and a scale that is a power of two, every sum is exact.
constexpr int M = 6, K = 37, N = 70, H = 2500;

struct Layer {
  int ck = 32;
  int cn = 64;
  std::array<std::int64_t, 8> r = {45007, 20011, 38363, 15263, 24507, 36489, 12234, 43027};
  float scale = 1;

  std::int64_t place(int k, int n) const {
    const int a = k / ck;
    const int b = n / cn;
    const std::int64_t hash = (a * r[3] + b * r[2] + r[1]) % r[0] * r[0] + (a * r[7] + b * r[5] + r[4]) % r[0];
    return hash % (H - ck * cn) + k % ck * cn + n % cn;
  }
};

const Layer other{16, 32, {101, 2, 3, 5, 7, 11, 13, 17}, -0.25};
const Metadata metadata_of_other = {
    {"features", "70"}, {"chunk", "16x32"}, {"hash", "101,2,3,5,7,11,13,17"}, {"scale", "-0.25"}, {"tf32", "false"}};

class RzLinearCommand : public LayerSandbox {
 protected:
  RzLinearCommand() { input.tensors = {{"x", small_numbers({2, 3, K})}, {"table", small_numbers({H})}}; }

  template <class T = float>
  std::vector<float> expected_y(const Layer& layer) const {
    const auto x = input.tensors.at("x").as<T>();
    const auto table = input.tensors.at("table").as<T>();
    std::vector<float> y;
    for (int m = 0; m < M; ++m) {
      for (int n = 0; n < N; ++n) {
        float sum = input.tensors.contains("bias") ? input.tensors.at("bias").as<T>()[n] : T(0);
        for (int k = 0; k < K; ++k) sum += layer.scale * x[m * K + k] * table[layer.place(k, n)];
        y.push_back(sum);
      }
    }
    return y;
  }

  template <class T>
  void expect_y_in_the_type() {
    input.tensors = {{"x", small_numbers<T>({M, K})}, {"table", small_numbers<T>({H})}};
    const HostTensor y = run("rzlinear --features 70").tensors.at("y");
    ASSERT_EQ(y.dtype, dtype_of<T>);
    EXPECT_EQ(std::vector<float>(y.as<T>().begin(), y.as<T>().end()), expected_y<T>({}));
  }
};

TEST_F(RzLinearCommand, GivesYAloneAndRecordsTheDefaultLayer) {
  const Safetensors output = run("rzlinear --features 70");
  ASSERT_EQ(output.tensors.size(), 1);
  EXPECT_EQ(output.tensors.at("y").shape, (Shape{2, 3, N}));
  EXPECT_EQ(elements<float>(output.tensors.at("y")), expected_y({}));
  EXPECT_EQ(output.metadata, (Metadata{{"features", "70"},
                                       {"chunk", "32x64"},
                                       {"hash", "45007,20011,38363,15263,24507,36489,12234,43027"},
                                       {"scale", "1"},
                                       {"tf32", "false"}}));
}

TEST_F(RzLinearCommand, KeepsSixteenBitTypes) {
  expect_y_in_the_type<Float16>();
  expect_y_in_the_type<BFloat16>();
}

TEST_F(RzLinearCommand, TheBiasTellsTheFeatures) {
  input.tensors["bias"] = small_numbers({N});
  EXPECT_EQ(elements<float>(run("rzlinear").tensors.at("y")), expected_y({}));
}

TEST_F(RzLinearCommand, FlagsOverrideTheMetadataAndTheOutputsCanBeReadBack) {
  input.metadata = {{"features", "3"}, {"chunk", "none"}, {"scale", "2"}, {"tf32", "True"}};
  const Safetensors output =
      run("rzlinear --features 70 --chunk 16x32 --hash '101, 2,3,5,7,11,13,17' --scale -0.25 --no-tf32");
  EXPECT_EQ(elements<float>(output.tensors.at("y")), expected_y(other));
  EXPECT_EQ(output.metadata, metadata_of_other);

  input.metadata = output.metadata;
  EXPECT_EQ(elements<float>(run("rzlinear").tensors.at("y")), expected_y(other));
}

TEST_F(RzLinearCommand, Tf32DropsLowBits) {
  input.tensors["x"] = small_numbers({1});
  input.tensors["x"].as<float>()[0] = 1 + 0x1p-16F;
  std::ranges::fill(input.tensors["table"].as<float>(), 1);
  EXPECT_EQ(run("rzlinear --features 1").tensors.at("y").as<float>()[0], 1 + 0x1p-16F);
  const Safetensors output = run("rzlinear --features 1 --tf32");
  EXPECT_EQ(output.tensors.at("y").as<float>()[0], 1);
  EXPECT_EQ(output.metadata.at("tf32"), "true");
}

TEST_F(RzLinearCommand, WritesTheGradientsThoughTimed) {
  input.metadata = metadata_of_other;
  input.metadata.erase("features");
  const auto grad_y = (input.tensors["grad_y"] = small_numbers({2, 3, N})).as<float>();
  const auto x = input.tensors["x"].as<float>();
  const auto table = input.tensors["table"].as<float>();
  std::vector<float> grad_x(x.size()), grad_table(H), grad_bias(N);
  for (int m = 0; m < M; ++m) {
    for (int n = 0; n < N; ++n) {
      grad_bias[n] += grad_y[m * N + n];
      for (int k = 0; k < K; ++k) {
        grad_x[m * K + k] += other.scale * grad_y[m * N + n] * table[other.place(k, n)];
        grad_table[other.place(k, n)] += other.scale * grad_y[m * N + n] * x[m * K + k];
      }
    }
  }

  const auto tensors = run("rzlinear --time").tensors;
  EXPECT_THAT(messages, HasSubstr("the kernels took"));
  EXPECT_EQ(elements<float>(tensors.at("y")), expected_y(other));
  EXPECT_EQ(tensors.at("grad_x").shape, (Shape{2, 3, K}));
  EXPECT_EQ(elements<float>(tensors.at("grad_x")), grad_x);
  EXPECT_EQ(elements<float>(tensors.at("grad_table")), grad_table);
  EXPECT_EQ(elements<float>(tensors.at("grad_bias")), grad_bias);
}

TEST_F(RzLinearCommand, NotesATensorThatItDoesNotUse) {
  input.tensors["bais"] = small_numbers({N});
  run("rzlinear --features 70 --device cpu");
  EXPECT_EQ(messages, "tegula: tensors that were not used: \"bais\"\n");
}

TEST_F(RzLinearCommand, AMalformedFlagIsAWrongCall) {
  expect_refusal("tegula rzlinear --in in", 2, "--out is required");
  for (const char* chunk : {"32", "32x", "0x64", "32x64x2", "32X64", "1.5x2"}) {
    expect_refused(sformat("rzlinear --chunk {}", chunk), 2, sformat("--chunk: '{}' is not rows and columns", chunk));
  }
  for (const char* hash :
       {"1,2,3,4,5,6,7", "1,2,3,4,5,6,7,8,", "1,2,3,4,5,6,7,-8", "99999999999999999999,2,3,4,5,6,7,8"}) {
    expect_refused(sformat("rzlinear --hash {}", hash), 2, sformat("--hash: '{}' is not eight whole numbers", hash));
  }
  expect_refused("rzlinear --features -1", 2, "--features: '-1' is not a whole number");
  expect_refused("rzlinear --scale inf", 2, "--scale: 'inf' is not a finite number");
}

TEST_F(RzLinearCommand, MalformedMetadataFailsTheJob) {
  input.metadata = {{"chunk", "32\n64"}};
  expect_refused("rzlinear --features 70", 1, R"(in: the chunk in its metadata, "32\n64", is not rows and columns)");
  input.metadata = {{"tf32", "yes"}};
  expect_refused("rzlinear --features 70", 1, R"(in: the tf32 in its metadata, "yes", is not true or false)");
}

TEST_F(RzLinearCommand, NamesWhatIsMissing) {
  expect_refused("rzlinear", 1, "in: does not say how many features y has");
  input.tensors.erase("table");
  expect_refused("rzlinear", 1, R"(in: has no tensor "table" (it holds "x"))");
  input.tensors.clear();
  expect_refused("rzlinear", 1, R"(in: has no tensor "x" (it holds none))");
}

TEST_F(RzLinearCommand, NamesWhatDoesNotFit) {
  expect_refused("rzlinear --features 70 --chunk 64x64", 1, "the table must be larger than a chunk of 64 x 64");
  input.tensors["bias"] = small_numbers({N});
  expect_refused("rzlinear --features 71", 1, "the bias must be fp32[71]");
  input.tensors["grad_y"] = small_numbers({M, N});
  expect_refused("rzlinear", 1, "in: grad_y has the shape [6, 70], and y has [2, 3, 70]");
  input.tensors["x"] = small_numbers({});
  expect_refused("rzlinear", 1, "in: x has the shape [], and rzlinear takes [..., K]");
  input.tensors = {{"x", small_numbers<Float8E4>({K})}, {"table", small_numbers<Float8E4>({H})}};
  expect_refused("rzlinear --features 70", 1, "the table must be fp32, fp16 or bf16, but got fp8e4nv");
}

}  // namespace
}  // namespace tegula::tools

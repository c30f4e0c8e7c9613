#include <gtest/gtest.h>
#include <tegula/tegula.h>

#include <cmath>

#include "tests/support/errors.h"

namespace tegula::test {
namespace {

/// A call that is right until a test changes it.
class RzLinearErrors : public testing::Test {
 protected:
  testing::AssertionResult forward_fails(Words words) const {
    return fails_with([&] { kernels::rzlinear(layer, x, table, bias, y); }, words);
  }

  testing::AssertionResult gradients_fail(const kernels::RzLinearGradients& gradients, Words words,
                                          const View& workspace = {}) const {
    return fails_with([&] { kernels::rzlinear_gradients(layer, x, table, y, gradients, {.workspace = workspace}); },
                      words);
  }

  kernels::RzLinear layer;
  Array x{float16, {4, 8}}, table{float16, {4096}}, bias{float16, {8}}, y{float16, {4, 8}};
};

TEST_F(RzLinearErrors, TableTooSmallForItsChunk) {
  table = Array(float16, {2048});
  EXPECT_TRUE(forward_fails({"table must be larger than a chunk of 32 x 64", "fp16[2048]"}));
  EXPECT_TRUE(gradients_fail({}, {"rzlinear_gradients", "larger than a chunk"}));
  layer.chunk_rows = layer.chunk_columns = std::int64_t{1} << 32;  // their product wraps to zero
  EXPECT_TRUE(forward_fails({"larger than a chunk"}));
  layer.chunk_rows = layer.chunk_columns = 1;
  table = Array(float16, {0});
  EXPECT_TRUE(forward_fails({"larger than a chunk of 1 x 1"}));
}

TEST_F(RzLinearErrors, BadLayer) {
  layer = {.chunk_rows = 0};
  EXPECT_TRUE(forward_fails({"sides must be positive", "0 x 64"}));
  for (const std::int64_t modulus : {std::int64_t{0}, (std::int64_t{1} << 32) + 1}) {
    layer = {.hash = {modulus}};
    EXPECT_TRUE(forward_fails({"R0 must be from 1 to 2^32", std::to_string(modulus)}));
  }
  layer = {.hash = {7, 1, 1, -2}};
  EXPECT_TRUE(forward_fails({"R3 must not be negative", "-2"}));
  for (const double scale : {double{NAN}, 1e39}) {
    layer = {.scale = scale};
    EXPECT_TRUE(forward_fails({"scale must be finite"}));
  }
}

TEST_F(RzLinearErrors, MismatchedShapes) {
  EXPECT_TRUE(gradients_fail({.x = Array(float16, {8, 4})}, {"grad_x", "fp16[4, 8]", "fp16[8, 4]"}));
  EXPECT_TRUE(gradients_fail({.table = Array(float16, {4095})}, {"grad_table", "fp16[4096]", "fp16[4095]"}));
  EXPECT_TRUE(gradients_fail({.bias = Array(float16, {4})}, {"grad_bias must be fp16[8]", "fp16[4]"}));
  bias = Array(float16, {9});
  EXPECT_TRUE(forward_fails({"bias must be fp16[8]", "fp16[9]"}));
  y = Array(float16, {5, 9});
  EXPECT_TRUE(forward_fails({"y must have", "fp16[4, 8]", "fp16[5, 9]"}));
  EXPECT_TRUE(gradients_fail({}, {"grad_y must have", "fp16[5, 9]"}));
  x = Array(float16, {});
  EXPECT_TRUE(forward_fails({"x must have a last dimension", "fp16[]"}));
  x = Array(float16, {0, std::int64_t{1} << 31});
  EXPECT_TRUE(forward_fails({"below 2^31", "2147483648"}));
}

TEST_F(RzLinearErrors, MismatchedTypes) {
  EXPECT_TRUE(gradients_fail({.table = Array(float32, {4096})}, {"grad_table", "fp16[4096]", "fp32[4096]"}));
  bias = Array(float32, {8});
  EXPECT_TRUE(forward_fails({"bias must be fp16[8]", "fp32[8]"}));
  x = Array(bfloat16, {4, 8});
  EXPECT_TRUE(forward_fails({"x must have the table's type, fp16", "bf16[4, 8]"}));
  table = Array(float64, {4096});
  EXPECT_TRUE(forward_fails({"table must be fp32, fp16 or bf16", "fp64[4096]"}));
}

TEST_F(RzLinearErrors, OverlappingOutputs) {
  const Array grad_x(float16, {4, 8});
  EXPECT_TRUE(gradients_fail({.table = table}, {"grad_table must not overlap the table"}));
  EXPECT_TRUE(gradients_fail({.x = grad_x, .bias = grad_x.slice(24, 8)}, {"grad_x must not overlap grad_bias"}));
  EXPECT_TRUE(gradients_fail({.x = grad_x}, {"the workspace must not overlap grad_y"}, y));
  y = x;
  EXPECT_TRUE(forward_fails({"y must not overlap x"}));
}

TEST_F(RzLinearErrors, UnsuitableWorkspace) {
  const Array grad_table(float16, {4096}), memory(uint8, {20000});
  EXPECT_TRUE(gradients_fail({.table = grad_table}, {"workspace must have 16384 bytes"}, memory.slice(0, 16383)));
  EXPECT_TRUE(gradients_fail({.table = grad_table}, {"workspace must be aligned"}, memory.slice(4, 16384)));
}

}  // namespace
}  // namespace tegula::test

// RzLinear and Sol-Attn as docs/kernels.md defines them, in plain loops and double precision.
#pragma once

#include <tegula/kernels.h>

#include <cstdint>
#include <vector>

namespace tegula::test {

using Numbers = std::vector<double>;

/// The nearest values that fp32, fp16 or bf16 holds.
Numbers rounded(Numbers numbers, DType dtype);
Array upload(const Numbers& numbers, DType dtype, const Shape& shape);
Numbers download(const View& view);
/// An array of NaN, which shows any element that a kernel fails to write.
Array poisoned(DType dtype, const Shape& shape);

/// The largest relative L2 distance between rows of `width`, or NaN if there is one.
double worst_row_error(const Numbers& actual, const Numbers& expected, std::int64_t width);

/// Where W[k, n] is in a table of `slots`.
std::int64_t slot_of(const kernels::RzLinear& layer, std::int64_t slots, std::int64_t k, std::int64_t n);

struct RzLinearInputs {
  std::int64_t m, k, n;
  Numbers x, table, bias, grad_y;
};

struct RzLinearResults {
  Numbers y, grad_x, grad_table, grad_bias;
};

RzLinearResults rzlinear_reference(const kernels::RzLinear& layer, const RzLinearInputs& inputs);

struct AttentionInputs {
  std::int64_t batch, heads, tokens;
  Numbers q, k, v;
};

struct SolAttentionResults {
  Numbers out;
  /// The share of pairs of blocks that are exact.
  double exact_share;
  /// How near any block that is not a neighbour scores to its bar.
  double margin;
};

SolAttentionResults sol_attention_reference(const kernels::SolAttention& settings, const AttentionInputs& inputs);
Numbers dense_attention_reference(double scale, const AttentionInputs& inputs);

}  // namespace tegula::test

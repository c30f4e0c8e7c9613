// Matrix products, which run on tensor cores where the GPU has them.
#pragma once

#include <tegula/tensor.h>

#include <optional>
#include <string_view>

namespace tegula::language {

struct DotOptions {
  /// For fp32: "tf32" (the default) drops each operand's low 13 bits, "tf32x3" makes up for that with two more
  /// products, and "ieee" drops nothing.
  std::string_view input_precision{};
  /// The older way to choose between "tf32" and "ieee".
  std::optional<bool> allow_tf32{};
  /// sm_90 sums fp8 products in fewer bits than fp32 has. With any limit here, they are summed in full.
  std::optional<int> max_num_imprecise_acc{};
  /// float16 rounds the result of fp16 or fp8 operands to that.
  DType out_dtype = float32;
};

/// a b + acc, for a [..., M, K] and b [..., K, N] of one type: fp16, bf16, fp32, fp64 or int8, or any two fp8.
/// The result is int32 for int8, fp64 for fp64, and otherwise fp32.
Tensor dot(const Operand& a, const Operand& b, const Operand& acc = none, const DotOptions& options = {});

}  // namespace tegula::language

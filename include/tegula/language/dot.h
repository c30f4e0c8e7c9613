// Matrix products, which run on tensor cores where the GPU has them.
#pragma once

#include <tegula/tensor.h>

#include <optional>
#include <string_view>

#pragma GCC visibility push(default)
namespace tegula::language {

/// The options of `dot`.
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

/// The options of `dot_scaled`.
struct DotScaledOptions {
  /// Lets a scale that is NaN count as a number.
  bool fast_math = false;
  /// Whether a byte of "e2m1" holds two neighbours along K, or else along M or N.
  bool lhs_k_pack = true;
  bool rhs_k_pack = true;
};

/// a b + acc in fp32, for microscaled operands. A format is "e2m1" (two in a byte), "e4m3", "e5m2", "bf16" or "fp16".
/// The scales are `tl::none`, or e8m0 exponents in uint8 of shapes [M, K / 32] and [N, K / 32], or float8e4nv with one
/// for every 16. The operands are scaled in bf16, or in fp16 if either has that format, and then go through `dot`.
Tensor dot_scaled(const Operand& a, const Operand& a_scale, std::string_view a_format, const Operand& b,
                  const Operand& b_scale, std::string_view b_format, const Operand& acc = none,
                  const DotScaledOptions& options = {});

}  // namespace tegula::language
#pragma GCC visibility pop

#include <tegula/language.h>

#include "dsl/language/rules.h"

namespace tegula::language {
namespace {

ir::Numbers product_shape(const ir::Type& a, const ir::Type& b) {
  if (a.rank() < 2 || a.rank() != b.rank()) {
    refuse("dot takes two blocks of one rank, at least 2, but got {} and {}", a, b);
  }
  if (!std::equal(a.shape.begin(), a.shape.end() - 2, b.shape.begin())) {
    refuse("dot: the batch dimensions of {} and {} differ", a, b);
  }
  if (a.shape.back() != b.shape.end()[-2]) refuse("dot: {} must have as many columns as {} has rows", a, b);
  ir::Numbers shape = a.shape;
  shape.back() = b.shape.back();
  return block_shape("dot", shape);
}

DType product_dtype(const ir::Type& a, const ir::Type& b, DType asked) {
  for (const ir::Type& type : {a, b}) {
    if (!type.dtype.is_floating() && type.dtype != int8) refuse("dot takes floats or int8, but got {}", type);
  }
  if (a.dtype != b.dtype && !(a.dtype.is_fp8() && b.dtype.is_fp8())) {
    refuse("dot takes operands of one type, but got {} and {}. Cast one of them", a, b);
  }
  if (a.dtype == int8) return int32;
  if (asked != float16 && asked != float32 && (asked != float64 || a.dtype != float64)) {
    refuse("dot: out_dtype cannot be {} for {}. Cast the result instead", asked, a);
  }
  if (a.dtype == float16 || a.dtype.is_fp8()) return asked;
  return a.dtype == float64 ? float64 : float32;
}

std::string_view precision_of(const DotOptions& options) {
  const std::string_view given = options.input_precision;
  if (given.empty()) return options.allow_tf32.value_or(true) ? "tf32" : "ieee";
  if (options.allow_tf32) refuse("dot: give input_precision or allow_tf32, but not both");
  // Products of bf16 parts are done in a way that is at least as precise.
  if (given == "bf16x3") return "tf32x3";
  if (given == "bf16x6") return "ieee";
  if (given != "tf32" && given != "tf32x3" && given != "ieee") {
    refuse(R"(dot: input_precision is "{}", but must be "tf32", "tf32x3" or "ieee")", given);
  }
  return given;
}

Tensor multiply(const Tensor& a, const Tensor& b, const Tensor& sums, bool tf32) {
  const ir::Values operands = {as_value(a), as_value(b), as_value(sums)};
  return as_tensor(builder().make(ir::Opcode::dot, operands, type_of(operands[2]), tf32 ? 1 : 0));
}

/// Each operand is the nearest tf32 and a small rest. Of the four products, that of the two rests is left out.
Tensor multiply_in_three(const Tensor& a, const Tensor& b, const Tensor& sums) {
  const auto keeping = [](const Tensor& x, ir::Cell bits) {
    return (x.to(uint32, {.bitcast = true}) & bits).to(float32, {.bitcast = true});
  };
  // Half of the last place is added as a float, which leaves infinities and NaNs as they are.
  const auto nearest_tf32 = [&](const Tensor& x) {
    return keeping(fma(keeping(x, 0xff800000), 0x1p-11, x), ir::tf32_bits);
  };
  const Tensor a_high = nearest_tf32(a);
  const Tensor b_high = nearest_tf32(b);
  const Tensor small = multiply(a_high, b - b_high, multiply(a - a_high, b_high, zeros_like(sums), true), true);
  // An infinity's rest is NaN, and the large product alone has the answer then.
  return multiply(a_high, b_high, where(abs(small) < inf, small, 0.0), true) + sums;
}

}  // namespace

Tensor dot(const Operand& a, const Operand& b, const Operand& acc, const DotOptions& options) {
  const Call call(a);
  const ir::Numbers shape = product_shape(type_of(a), type_of(b));
  const ir::Type result{product_dtype(type_of(a), type_of(b), options.out_dtype), shape};
  if (!acc.is_none() && type_of(acc) != result) {
    refuse("dot: the accumulator must be {}, but is {}", result, type_of(acc));
  }
  const std::string_view precision = precision_of(options);

  const DType own = type_of(a).dtype;
  const DType wide = result.dtype == float16 ? float32 : result.dtype;
  const Tensor sums = acc.is_none() ? zeros({shape.begin(), shape.end()}, wide) : cast(acc, wide);
  if (own == float32 && precision == "tf32x3") return multiply_in_three(a.tensor(), b.tensor(), sums);
  const auto operand = [&](const Operand& x) {
    return own.is_fp8() && options.max_num_imprecise_acc ? cast(x, float16) : x.tensor();
  };
  return multiply(operand(a), operand(b), sums, own == float32 && precision == "tf32").to(result.dtype);
}

}  // namespace tegula::language

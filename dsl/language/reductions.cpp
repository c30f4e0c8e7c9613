// The named reductions and scans, written in the language itself.
#include <tegula/language.h>

#include "dsl/language/rules.h"

namespace tegula::language {
namespace {

Tensor plus(const Tensor& a, const Tensor& b) { return a + b; }

DType number_dtype(std::string_view name, const Operand& x, Axis axis) {
  const ir::Type type = type_of(x);
  if (type.dtype.is_ptr()) refuse("{} does not take pointers, but got {}", name, type);
  if (axis.index) resolve_axis(name, *axis.index, type.rank());
  return type.dtype;
}

DType sum_dtype(DType dtype) {
  return dtype.is_int() && dtype.primitive_bitwidth() < 32 ? integer_type(32, dtype.is_int_signed()) : dtype;
}

/// x as it is accumulated for a result of this type: narrow floats in fp32, so that they are rounded once.
Tensor accumulable(const Operand& x, DType result) {
  return cast(x, result).to(is_narrow_float(result) ? float32 : result);
}

Tensor extreme(bool greatest, const Operand& x, Axis axis, const ReduceOptions& options) {
  const Call call(x);
  const DType dtype = number_dtype(greatest ? "max" : "min", x, axis);
  const DType wide = dtype.primitive_bitwidth() >= 32 ? dtype : dtype.is_floating() ? float32 : int32;
  const auto better = [&](const Tensor& a, const Tensor& b) { return greatest ? maximum(a, b) : minimum(a, b); };
  return reduce(cast(x, wide), axis, better, options);
}

/// Each element's place along the axis, or in the flattened block.
Tensor positions(const Tensor& x, Axis axis) {
  Shape shape = x.shape();
  if (!axis.index) return reshape(arange(0, x.numel()), shape);
  const int along = resolve_axis("argmax", *axis.index, static_cast<int>(shape.size()));
  const std::int64_t length = shape[along];
  std::fill(shape.begin(), shape.end(), 1);
  shape[along] = length;
  return reshape(arange(0, length), shape);
}

std::tuple<Tensor, Tensor> extreme_with_index(bool greatest, const Operand& x, Axis axis,
                                              const ReduceOptions& options) {
  const Call call(x);
  const DType dtype = number_dtype(greatest ? "argmax" : "argmin", x, axis);
  const Tensor values = cast(x, dtype == bfloat16 ? float32 : dtype);
  const auto better = [&](const Tensor& a, const Tensor& a_at, const Tensor& b, const Tensor& b_at) {
    Tensor first = (greatest ? a > b : a < b) || (a == b && a_at < b_at);
    // A NaN loses to any number, so that the order of combining cannot show.
    if (dtype.is_floating()) first |= b != b && (a == a || a_at < b_at);
    return std::tuple{where(first, a, b), where(first, a_at, b_at)};
  };
  return reduce({values, positions(values, axis)}, axis, better, options);
}

/// Two plain reductions take half the instructions of one over pairs. Only the value could tell them apart, by a zero's
/// sign.
Tensor index_of_extreme(bool greatest, const Operand& x, Axis axis, const ReduceOptions& options) {
  const Call call(x);
  const DType dtype = number_dtype(greatest ? "argmax" : "argmin", x, axis);
  if (!dtype.is_floating()) return std::get<1>(extreme_with_index(greatest, x, axis, options));
  const Tensor best = extreme(greatest, x, axis, {.keep_dims = true}), values = cast(x, best.dtype());
  const Tensor is_best = values == best || best != best;
  return extreme(false, where(is_best, positions(values, axis), values.numel()), axis, options);
}

void check_integers(std::string_view name, const Operand& x, Axis axis) {
  if (!number_dtype(name, x, axis).is_int()) refuse("{} takes integers, but got {}", name, type_of(x));
}

}  // namespace

Tensor sum(const Operand& x, Axis axis, const SumOptions& options) {
  const Call call(x);
  const DType dtype = options.dtype.value_or(sum_dtype(number_dtype("sum", x, axis)));
  return reduce(accumulable(x, dtype), axis, plus, {.keep_dims = options.keep_dims}).to(dtype);
}

Tensor cumsum(const Operand& x, int axis, const CumsumOptions& options) {
  const Call call(x);
  const DType own = number_dtype("cumsum", x, axis);
  const DType dtype = options.dtype.value_or(own == bfloat16 ? float32 : sum_dtype(own));
  return associative_scan(accumulable(x, dtype), axis, plus, {.reverse = options.reverse}).to(dtype);
}

Tensor cumprod(const Operand& x, int axis, const ScanOptions& options) {
  const Call call(x);
  const DType own = number_dtype("cumprod", x, axis);
  const DType dtype = own == bfloat16 ? float32 : own;
  return associative_scan(accumulable(x, dtype), axis, std::multiplies(), options).to(dtype);
}

Tensor xor_sum(const Operand& x, Axis axis, const ReduceOptions& options) {
  const Call call(x);
  check_integers("xor_sum", x, axis);
  return reduce(x, axis, std::bit_xor(), options);
}

Tensor reduce_or(const Operand& x, Axis axis, const ReduceOptions& options) {
  const Call call(x);
  check_integers("reduce_or", x, axis);
  return reduce(x, axis, std::bit_or(), options);
}

Tensor max(const Operand& x, Axis axis, const ReduceOptions& options) { return extreme(true, x, axis, options); }
Tensor min(const Operand& x, Axis axis, const ReduceOptions& options) { return extreme(false, x, axis, options); }

std::tuple<Tensor, Tensor> max_with_indices(const Operand& x, Axis axis, const ReduceOptions& options) {
  return extreme_with_index(true, x, axis, options);
}

std::tuple<Tensor, Tensor> min_with_indices(const Operand& x, Axis axis, const ReduceOptions& options) {
  return extreme_with_index(false, x, axis, options);
}

Tensor argmax(const Operand& x, Axis axis, const ReduceOptions& options) {
  return index_of_extreme(true, x, axis, options);
}

Tensor argmin(const Operand& x, Axis axis, const ReduceOptions& options) {
  return index_of_extreme(false, x, axis, options);
}

Tensor softmax(const Operand& x, int axis) {
  const Call call(x);
  const Tensor weights = exp(x - max(x, axis, {.keep_dims = true}));
  return weights / sum(weights, axis, {.keep_dims = true});
}

Tensor histogram(const Operand& x, std::int64_t num_bins, const Operand& mask) {
  const Call call(x);
  const ir::Type type = type_of(x);
  if (!type.dtype.is_int()) refuse("histogram takes integers, but got {}", type);
  const ir::Value live = tegula::broadcast("histogram", mask_or_true("histogram", mask), type.shape);
  return as_tensor(
      builder().make(ir::Opcode::histogram, {as_value(x), live}, {int32, block_shape("histogram", num_bins)}));
}

}  // namespace tegula::language

#include "dsl/language/rules.h"

#include <cfloat>
#include <cmath>
#include "dsl/support/limits.h"

namespace tegula {

using ir::Opcode;
using ir::Value;

namespace {

int kind_rank(DType dtype) { return dtype.is_bool() ? 0 : dtype.is_int() ? 1 : 2; }

DType promote_tensors(DType a, DType b) {
  for (const DType real : {float64, float32, float16}) {
    if (a == real || b == real) return real;
  }
  if (a == bfloat16 || b == bfloat16) return a == b ? a : float32;
  if (a.is_fp8() && b.is_fp8()) return a == b ? a : float16;
  if (a.is_fp8() || b.is_fp8()) refuse("cannot combine {} and {}. Cast one of them", a, b);
  if (a.primitive_bitwidth() == b.primitive_bitwidth()) return a.is_int_unsigned() ? a : b;
  return a.primitive_bitwidth() > b.primitive_bitwidth() ? a : b;
}

/// Rounds fp64 to fp32 so that a second rounding gives what a single one would: inexact results are made odd.
Value round_to_odd(Value value) {
  ir::Builder& b = builder();
  const Value cut = b.cast(value, float32, ir::Rounding::toward_zero);
  const Value inexact = b.cast(b.compute(Opcode::ne, {b.cast(cut, float64), value}), uint32);
  return bitcast(b.compute(Opcode::bit_or, {bitcast(cut, uint32), inexact}), float32);
}

}  // namespace

DType literal_dtype(const Const& literal) {
  if (std::holds_alternative<bool>(literal.variant())) return int1;
  if (const auto* real = std::get_if<double>(&literal.variant())) {
    const bool outside = std::isfinite(*real) && *real != 0 && (std::abs(*real) < FLT_MIN || std::abs(*real) > FLT_MAX);
    return outside ? float64 : float32;
  }
  if (std::holds_alternative<std::uint64_t>(literal.variant())) return uint64;
  if (!std::holds_alternative<std::int64_t>(literal.variant())) refuse("expected a number, but got {}", literal);
  return ir::fits(literal, int32) ? int32 : ir::fits(literal, uint32) ? uint32 : int64;
}

ir::Type type_of(const Operand& operand) {
  return operand.is_literal() ? ir::Type{literal_dtype(operand.literal())} : type_of(as_value(operand));
}

Value constant(const Const& number, DType dtype) { return builder().constant(dtype, ir::encode(number, dtype)); }

DType promote(std::string_view name, const Operand& a, const Operand& b) {
  const DType left = type_of(a).dtype;
  const DType right = type_of(b).dtype;
  if (left.is_ptr() || right.is_ptr()) {
    if (left != right) refuse("{} cannot combine {} and {}", name, type_of(a), type_of(b));
    return left;
  }
  if (a.is_literal() && !b.is_literal() && kind_rank(left) <= kind_rank(right)) return right;
  if (b.is_literal() && !a.is_literal() && kind_rank(right) <= kind_rank(left)) return left;
  return promote_tensors(left, right);
}

Value coerce(const Operand& operand, DType dtype) {
  if (!operand.is_literal()) return convert(as_value(operand), dtype);
  if (dtype.is_int() && !ir::fits(operand.literal(), dtype)) {
    refuse("the literal {} does not fit in {}. Cast the tensor to a type that holds it", operand.literal(), dtype);
  }
  return constant(operand.literal(), dtype);
}

Value bitcast(Value value, DType dtype) {
  const ir::Type& type = type_of(value);
  if (type.dtype.primitive_bitwidth() != dtype.primitive_bitwidth()) {
    refuse("cannot bitcast {} to {}: their sizes differ", type, dtype);
  }
  return builder().bitcast(value, dtype);
}

Value convert(Value value, DType dtype, ir::Rounding rounding) {
  const DType from = type_of(value).dtype;
  if (from == dtype) return value;
  if (from.is_ptr() || dtype.is_ptr()) {
    if (from.is_floating() || dtype.is_floating()) refuse("cannot cast {} to {}", type_of(value), dtype);
    if (!dtype.is_ptr()) return convert(bitcast(value, int64), dtype);
    return bitcast(from.is_ptr() ? value : convert(value, int64), dtype);
  }
  if (from == float64 && is_narrow_float(dtype)) {
    value = round_to_odd(value);
  } else if (is_narrow_float(from) || is_narrow_float(dtype)) {
    value = builder().cast(value, float32);
  }
  return builder().cast(value, dtype, rounding);
}

ir::Numbers block_shape(std::string_view name, ir::ArrayRef<std::int64_t> lengths) {
  if (lengths.size() > limits::rank)
    refuse("{}: a block may have at most {} dimensions, but this has {}", name, limits::rank, lengths.size());
  int bits = 0;
  for (const std::int64_t length : lengths) {
    if (length <= 0 || (length & (length - 1)) != 0) {
      refuse("{}: each dimension must be a power of two, but the shape is [{}]", name, joined(lengths));
    }
    bits += ir::log2(length);
  }
  if (bits > ir::log2(limits::block_elements)) {
    refuse<Unfit>("{}: a block of shape [{}] has more than {} elements", name, joined(lengths), limits::block_elements);
  }
  return {lengths.begin(), lengths.end()};
}

int resolve_axis(std::string_view name, int axis, int rank) {
  if (axis < -rank || axis >= rank) refuse("{}: axis {} is out of range for rank {}", name, axis, rank);
  return axis < 0 ? axis + rank : axis;
}

Value reshape(Value value, const ir::Numbers& shape) {
  const ir::Type& type = type_of(value);
  return type.shape == shape ? value : builder().make(Opcode::reshape, value, {type.dtype, shape});
}

Value broadcast(std::string_view name, Value value, const ir::Numbers& shape) {
  ir::Numbers padded = type_of(value).shape;
  if (padded.empty()) return builder().broadcast(value, shape);
  if (padded.size() < shape.size()) padded.insert(padded.begin(), shape.size() - padded.size(), 1);
  const auto stretches = [](std::int64_t from, std::int64_t to) { return from == to || from == 1; };
  if (!std::equal(padded.begin(), padded.end(), shape.begin(), shape.end(), stretches)) {
    refuse("{}: cannot broadcast {} to the shape [{}]", name, type_of(value), joined(shape));
  }
  return builder().broadcast(reshape(value, padded), shape);
}

void broadcast_together(std::string_view name, llvm::MutableArrayRef<Value> values) {
  ir::Numbers common;
  for (const Value value : values) {
    const ir::Numbers& shape = type_of(value).shape;
    if (common.size() < shape.size()) common.insert(common.begin(), shape.size() - common.size(), 1);
    for (auto [length, so_far] : llvm::zip(llvm::reverse(shape), llvm::reverse(common))) {
      if (length != so_far && length != 1 && so_far != 1) {
        refuse("{}: cannot broadcast the shapes of {} together", name,
               joined(
                   values, [](Value each) { return to_string(type_of(each)); }, " and "));
      }
      so_far = std::max(so_far, length);
    }
  }
  for (Value& value : values) value = broadcast(name, value, block_shape(name, common));
}

Value mask_or_true(std::string_view name, const Operand& mask) {
  if (mask.is_none()) return constant(true, int1);
  if (type_of(mask).dtype != int1)
    refuse("{}: the mask must be int1, but is {}. Compare it with 0", name, type_of(mask));
  return as_value(mask);
}

Tensor compute(std::string_view name, Opcode opcode, ir::Values operands) {
  const ir::Operation& operation = describe(opcode);
  const ir::Type& type = type_of(operands[0]);
  if (type.dtype.is_ptr()) refuse("{} does not take pointers, but got {}", name, type);
  if (operation.domain == ir::Domain::integer && !type.dtype.is_int())
    refuse("{} takes integers, but got {}", name, type);
  if (operation.domain == ir::Domain::real && !type.dtype.is_floating()) {
    refuse("{} takes floats, but got {}. Cast it with .to(tl::float32)", name, type);
  }
  if (is_narrow_float(type.dtype)) {
    for (Value& operand : operands) operand = convert(operand, float32);
  }
  broadcast_together(name, operands);
  const Value result = builder().compute(opcode, operands);
  return as_tensor(operation.category == ir::Category::comparison ? result : convert(result, type.dtype));
}

}  // namespace tegula

#include <tegula/language.h>

#include "dsl/language/rules.h"

namespace tegula::language {

using ir::Opcode;
using ir::Value;

namespace {

Tensor unary(Opcode opcode, const Operand& x) {
  const Call call(x);
  return compute(to_string(opcode), opcode, {as_value(x)});
}

/// In a function, unlike at an operator, a literal has its own type.
Tensor binary(Opcode opcode, const Operand& a, const Operand& b) {
  const Call call(a);
  const DType dtype = promote(to_string(opcode), a.tensor(), b.tensor());
  return compute(to_string(opcode), opcode, {convert(as_value(a), dtype), convert(as_value(b), dtype)});
}

/// As in Triton, bf16 is widened.
Tensor extremum(Opcode opcode, const Operand& a, const Operand& b, const ExtremumOptions& options) {
  const Call call(a);
  const auto widened = [](const Tensor& x) { return x.dtype() == bfloat16 ? x.to(float32) : x; };
  const Tensor left = widened(a.tensor());
  const Tensor right = widened(b.tensor());
  const Tensor result = binary(opcode, left, right);
  if (!options.propagate_nan || !result.dtype().is_floating()) return result;
  return where(left != left || right != right, std::numeric_limits<double>::quiet_NaN(), result);
}

}  // namespace

Tensor cast(const Operand& x, DType dtype, const CastOptions& options) {
  const Call call(x);
  const Value value = as_value(x);
  if (options.bitcast) return as_tensor(bitcast(value, dtype));
  const std::string_view mode = options.fp_downcast_rounding;
  const DType from = type_of(value).dtype;
  if (!mode.empty() && mode != "rtne" && mode != "rtz") {
    refuse(R"(fp_downcast_rounding is "{}", but must be "rtne" or "rtz")", mode);
  }
  if (!mode.empty() && from != dtype &&
      !(from.is_floating() && dtype.is_floating() && dtype.primitive_bitwidth() < from.primitive_bitwidth())) {
    refuse("fp_downcast_rounding applies only when a float is narrowed, not from {} to {}", from, dtype);
  }
  return as_tensor(convert(value, dtype, mode == "rtz" ? ir::Rounding::toward_zero : ir::Rounding::nearest_even));
}

Tensor where(const Operand& condition, const Operand& a, const Operand& b) {
  const Call call(condition);
  const DType dtype = promote("where", a, b);
  ir::Values operands = {convert(as_value(condition), int1), coerce(a, dtype), coerce(b, dtype)};
  broadcast_together("where", operands);
  return as_tensor(builder().compute(Opcode::select, operands));
}

Tensor minimum(const Operand& a, const Operand& b, const ExtremumOptions& options) {
  return extremum(Opcode::min, a, b, options);
}

Tensor maximum(const Operand& a, const Operand& b, const ExtremumOptions& options) {
  return extremum(Opcode::max, a, b, options);
}

Tensor clamp(const Operand& x, const Operand& low, const Operand& high, const ExtremumOptions& options) {
  const Call call(x);
  return minimum(maximum(x, low, options), high, options);
}

Tensor fdiv(const Operand& a, const Operand& b) {
  const Call call(a);
  if (!promote("fdiv", a, b).is_floating()) refuse("fdiv takes floats, but got {} and {}", type_of(a), type_of(b));
  return a / b;
}

Tensor umulhi(const Operand& a, const Operand& b) {
  const Call call(a);
  if (promote("umulhi", a.tensor(), b.tensor()).primitive_bitwidth() < 32) {
    refuse("umulhi takes integers of 32 or 64 bits, but got {} and {}", type_of(a), type_of(b));
  }
  return binary(Opcode::umulhi, a, b);
}

Tensor fma(const Operand& a, const Operand& b, const Operand& c) {
  const Call call(a);
  const DType dtype = promote("fma", zeros({}, promote("fma", a.tensor(), b.tensor())), c.tensor());
  return compute("fma", Opcode::fma,
                 {convert(as_value(a), dtype), convert(as_value(b), dtype), convert(as_value(c), dtype)});
}

Tensor pow(const Operand& base, const Operand& exponent) {
  const Call call(base);
  const DType dtype = promote("pow", base, exponent);  // it stands for the operator `**`
  return compute("pow", Opcode::pow, {coerce(base, dtype), coerce(exponent, dtype)});
}

Tensor abs(const Operand& x) {
  const Call call(x);
  const DType dtype = type_of(x).dtype;
  if (dtype.is_int_unsigned()) return x.tensor();
  return dtype.is_int() ? maximum(x, -x) : unary(Opcode::abs, x);
}

Tensor sigmoid(const Operand& x) {
  const Call call(x);
  const DType dtype = type_of(x).dtype;
  return cast(1 / (1 + exp(-cast(x, is_narrow_float(dtype) ? float32 : dtype))), dtype);
}

Tensor cdiv(const Operand& a, const Operand& b) {
  const Call call(a);
  if (!promote("cdiv", a, b).is_int()) refuse("cdiv takes integers, but got {} and {}", type_of(a), type_of(b));
  return (a + b - 1) / b;
}

Tensor div_rn(const Operand& a, const Operand& b) { return binary(Opcode::div_rn, a, b); }

Tensor ceil(const Operand& x) { return unary(Opcode::ceil, x); }
Tensor cos(const Operand& x) { return unary(Opcode::cos, x); }
Tensor erf(const Operand& x) { return unary(Opcode::erf, x); }
Tensor exp(const Operand& x) { return unary(Opcode::exp, x); }
Tensor exp2(const Operand& x) { return unary(Opcode::exp2, x); }
Tensor floor(const Operand& x) { return unary(Opcode::floor, x); }
Tensor log(const Operand& x) { return unary(Opcode::log, x); }
Tensor log2(const Operand& x) { return unary(Opcode::log2, x); }
Tensor rsqrt(const Operand& x) { return unary(Opcode::rsqrt, x); }
Tensor sin(const Operand& x) { return unary(Opcode::sin, x); }
Tensor sqrt(const Operand& x) { return unary(Opcode::sqrt, x); }
Tensor sqrt_rn(const Operand& x) { return unary(Opcode::sqrt_rn, x); }

}  // namespace tegula::language

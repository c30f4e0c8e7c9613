#include <tegula/language.h>

#include "dsl/language/rules.h"

namespace tegula {

using ir::Opcode;
using ir::Value;

namespace {

Tensor arithmetic(std::string_view name, Opcode opcode, const Operand& a, const Operand& b) {
  const Call call(a);
  const DType dtype = promote(name, a, b);
  return compute(name, opcode, {coerce(a, dtype), coerce(b, dtype)});
}

/// The type that `/` and `%` compute in.
DType quotient_dtype(std::string_view name, const Operand& a, const Operand& b) {
  const DType dtype = promote(name, a, b);
  const bool literal_adapts = a.is_literal() != b.is_literal() && type_of(a.is_literal() ? b : a).dtype == dtype;
  if (dtype.is_int() && !literal_adapts && type_of(a).dtype.is_int_signed() != type_of(b).dtype.is_int_signed()) {
    refuse("{} cannot take {} and {}, which differ in signedness. Cast one of them", name, type_of(a), type_of(b));
  }
  return is_narrow_float(dtype) ? float32 : dtype;
}

Tensor divide(std::string_view name, Opcode opcode, const Operand& a, const Operand& b) {
  const Call call(a);
  const DType dtype = quotient_dtype(name, a, b);
  return compute(name, opcode, {coerce(a, dtype), coerce(b, dtype)});
}

/// Here a literal is not weak: `int8 < 200` is true.
Tensor compare(std::string_view name, Opcode opcode, const Operand& a, const Operand& b) {
  const Call call(a);
  const Tensor left = a.tensor();
  const Tensor right = b.tensor();
  const DType common = promote(name, left, right);
  const DType dtype = common.is_ptr() ? uint64 : common;
  return compute(name, opcode, {coerce(left, dtype), coerce(right, dtype)});
}

Tensor advance(const Operand& pointer, const Operand& elements) {
  if (!type_of(elements).dtype.is_int()) {
    refuse("a pointer moves by integers only, but got {} and {}", type_of(pointer), type_of(elements));
  }
  ir::Values operands = {as_value(pointer), as_value(elements)};
  broadcast_together("operator +", operands);
  return as_tensor(builder().compute(Opcode::offset, operands));
}

/// Marks the arithmetic that gave an integer, unless debug mode is to check it.
Tensor exempted(const Tensor& result, const language::ArithmeticOptions& options) {
  if (!options.sanitize_overflow && result.dtype() == int32) builder().region().ops.back().numbers = {1};
  return result;
}

Tensor truth(const Operand& x) { return language::cast(x, int1); }

}  // namespace

Tensor operator+(const Operand& a, const Operand& b) {
  const Call call(a);
  if (type_of(a).dtype.is_ptr()) return advance(a, b);
  if (type_of(b).dtype.is_ptr()) return advance(b, a);
  return arithmetic("operator +", Opcode::add, a, b);
}

Tensor operator-(const Operand& a, const Operand& b) {
  const Call call(a);
  const DType elements = type_of(b).dtype;
  if (!type_of(a).dtype.is_ptr() || !elements.is_int()) return arithmetic("operator -", Opcode::sub, a, b);
  return advance(a, -language::cast(b, elements == int32 ? int32 : int64));
}

Tensor operator>>(const Operand& a, const Operand& b) {
  const Call call(a);
  const DType dtype = promote("operator >>", a, b);
  if (!dtype.is_int() || dtype.is_bool() || a.is_literal()) return arithmetic("operator >>", Opcode::shr, a, b);
  // The left operand's own sign decides what is shifted in, whatever the promoted type.
  const DType shifted = integer_type(dtype.primitive_bitwidth(), type_of(a).dtype.is_int_signed());
  return compute("operator >>", Opcode::shr, {coerce(a, shifted), convert(coerce(b, dtype), shifted)}).to(dtype);
}

Tensor operator*(const Operand& a, const Operand& b) { return arithmetic("operator *", Opcode::mul, a, b); }
Tensor operator/(const Operand& a, const Operand& b) { return divide("operator /", Opcode::div, a, b); }
Tensor operator%(const Operand& a, const Operand& b) { return divide("operator %", Opcode::rem, a, b); }
Tensor operator&(const Operand& a, const Operand& b) { return arithmetic("operator &", Opcode::bit_and, a, b); }
Tensor operator|(const Operand& a, const Operand& b) { return arithmetic("operator |", Opcode::bit_or, a, b); }
Tensor operator^(const Operand& a, const Operand& b) { return arithmetic("operator ^", Opcode::bit_xor, a, b); }
Tensor operator<<(const Operand& a, const Operand& b) { return arithmetic("operator <<", Opcode::shl, a, b); }

Tensor operator==(const Operand& a, const Operand& b) { return compare("operator ==", Opcode::eq, a, b); }
Tensor operator!=(const Operand& a, const Operand& b) { return compare("operator !=", Opcode::ne, a, b); }
Tensor operator<(const Operand& a, const Operand& b) { return compare("operator <", Opcode::lt, a, b); }
Tensor operator<=(const Operand& a, const Operand& b) { return compare("operator <=", Opcode::le, a, b); }
Tensor operator>(const Operand& a, const Operand& b) { return compare("operator >", Opcode::lt, b, a); }
Tensor operator>=(const Operand& a, const Operand& b) { return compare("operator >=", Opcode::le, b, a); }

Tensor operator&&(const Operand& a, const Operand& b) {
  const Call call(a);
  return truth(a) & truth(b);
}

Tensor operator||(const Operand& a, const Operand& b) {
  const Call call(a);
  return truth(a) | truth(b);
}

Tensor operator!(const Operand& x) {
  const Call call(x);
  return ~truth(x);
}

Tensor operator-(const Operand& x) {
  const Call call(x);
  const DType dtype = type_of(x).dtype;
  if (dtype.is_int()) return compute("operator -", Opcode::sub, {constant(0, dtype), as_value(x)});
  return compute("operator -", Opcode::neg, {as_value(x)});
}

Tensor operator~(const Operand& x) {
  const Call call(x);
  return compute("operator ~", Opcode::bit_xor, {as_value(x), builder().constant(type_of(x).dtype, ~ir::Cell{0})});
}

Tensor language::add(const Operand& a, const Operand& b, const ArithmeticOptions& options) {
  const Call call(a);
  return exempted(a + b, options);
}

Tensor language::sub(const Operand& a, const Operand& b, const ArithmeticOptions& options) {
  const Call call(a);
  return exempted(a - b, options);
}

Tensor language::mul(const Operand& a, const Operand& b, const ArithmeticOptions& options) {
  const Call call(a);
  return exempted(a * b, options);
}

Tensor language::true_divide(const Operand& a, const Operand& b) {
  const Call call(a);
  const DType common = quotient_dtype("true_divide", a, b);
  const DType dtype = common.is_int() ? float32 : common;
  return compute("true_divide", Opcode::div, {convert(coerce(a, common), dtype), convert(coerce(b, common), dtype)});
}

}  // namespace tegula

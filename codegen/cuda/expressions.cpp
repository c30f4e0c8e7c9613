#include "codegen/cuda/expressions.h"

#include <cmath>

#include "codegen/layout/shared_buffer.h"
#include "dsl/ir/libdevice.h"
#include "dsl/support/format.h"

namespace tegula::codegen {

using namespace ir;
using Binding = Expression::Binding;

namespace {

std::string within(const Expression& x, Binding loosest) { return x.binding <= loosest ? x.text : "(" + x.text + ")"; }

Expression cast(std::string_view type, const Expression& x) {
  return {sformat("({}){}", type, within(x, Binding::cast)), Binding::cast};
}

Expression infix(const Expression& a, std::string_view sign, const Expression& b) {
  const Binding binding = sign == "*" || sign == "/" || sign == "%" ? Binding::product
                          : sign == "+" || sign == "-"              ? Binding::sum
                                                                    : Binding::loose;
  const bool compares = sign == "<" || sign == "<=" || sign == "==" || sign == "!=";
  const Binding left = binding != Binding::loose ? binding : compares ? Binding::sum : Binding::cast;
  const Binding right = binding == Binding::sum ? Binding::product : compares ? Binding::sum : Binding::cast;
  return {sformat("{} {} {}", within(a, left), sign, within(b, right)), binding};
}

Expression call(std::string_view function, ArrayRef<Expression> arguments) {
  return {sformat("{}({})", function, joined(arguments, [](const Expression& x) { return x.text; }))};
}

Expression number(std::int64_t value) { return {std::to_string(value), value < 0 ? Binding::cast : Binding::primary}; }

Expression literal(Cell cell, DType dtype, Prelude& prelude) {
  const auto as_signed = static_cast<std::int64_t>(cell);
  if (dtype.is_bool()) return {cell ? "true" : "false"};
  if (dtype == float32 || dtype == float64) {
    const double value = to_real(cell, dtype);
    const Expression bits{sformat("{:#x}{}", cell, dtype == float32 ? "u" : "ull")};
    if (value != 0 && (!std::isfinite(value) || !std::isnormal(static_cast<float>(value)))) {
      return call(sformat("{}<{}>", prelude.use("bit_cast"), c_type(dtype)), bits);
    }
    std::string text = dtype == float32 ? sformat("{}", static_cast<float>(value)) : sformat("{}", value);
    if (text.find_first_of(".e") == std::string::npos) text += ".0";
    return {text + (dtype == float32 ? "f" : ""), std::signbit(value) ? Binding::cast : Binding::primary};
  }
  if (dtype.is_int_signed() && as_signed < 0 && as_signed > INT32_MIN) return cast(c_type(dtype), number(as_signed));
  const Cell bits = wrap(cell, integer_type(dtype.primitive_bitwidth(), false));
  const Expression plain{sformat("{}{}", bits, dtype.itemsize() == 8 ? "ull" : "u")};
  return dtype.is_int() && dtype.itemsize() >= 4 ? plain : cast(c_type(dtype), plain);
}

/// The value with its own sign, in a type of at least 32 bits.
Expression as_number(const Expression& x, DType dtype) {
  if (!dtype.is_int()) return x;
  if (dtype.is_int_unsigned()) return dtype.itemsize() < 4 ? cast("u32", x) : x;
  const auto value = static_cast<std::int64_t>(x.constant.value_or(0));
  if (x.constant && dtype.itemsize() <= 4 && value > INT32_MIN) return number(value);
  const Expression own = cast(sformat("i{}", dtype.primitive_bitwidth()), x);
  return dtype.itemsize() < 4 ? cast("i32", own) : own;
}

std::string_view sign_of(Opcode opcode) {
  switch (opcode) {
    case Opcode::add: return "+";
    case Opcode::sub: return "-";
    case Opcode::mul: return "*";
    case Opcode::div: return "/";
    case Opcode::rem: return "%";
    case Opcode::bit_and: return "&";
    case Opcode::bit_or: return "|";
    case Opcode::bit_xor: return "^";
    case Opcode::shl: return "<<";
    case Opcode::shr: return ">>";
    case Opcode::eq: return "==";
    case Opcode::ne: return "!=";
    case Opcode::lt: return "<";
    case Opcode::le: return "<=";
    default: return "";
  }
}

/// Whether C's own operator is defined for every left operand.
bool is_safe(Opcode opcode, const Expression& right, DType dtype) {
  const auto amount = static_cast<std::int64_t>(right.constant.value_or(-1));
  switch (opcode) {
    case Opcode::div:
    case Opcode::rem: return dtype.is_int() && amount > 0;
    case Opcode::shl:
    case Opcode::shr: return amount >= 0 && amount < dtype.primitive_bitwidth();
    default: return !sign_of(opcode).empty();
  }
}

/// Whether it is a negation that ptxas may get wrong: see `opaque` in the prelude.
bool is_fragile_negation(Opcode opcode, ArrayRef<Expression> operands, DType dtype) {
  const auto is_minus_one = [&](const Expression& x) { return x.constant == wrap(~Cell{0}, dtype); };
  if (!dtype.is_int() || dtype.itemsize() == 8) return false;
  return opcode == Opcode::sub ? operands[0].constant == 0
                               : opcode == Opcode::mul && llvm::any_of(operands, is_minus_one);
}

Expression arithmetic(Opcode opcode, ArrayRef<Expression> operands, DType dtype, Prelude& prelude) {
  if (opcode == Opcode::neg) return {"-" + within(operands[0], Binding::primary), Binding::cast};
  if (dtype.is_bool() && opcode == Opcode::bit_and) return infix(operands[0], "&&", operands[1]);
  if (dtype.is_bool() && opcode == Opcode::bit_or) return infix(operands[0], "||", operands[1]);
  if (dtype.is_bool() && opcode == Opcode::bit_xor) return infix(operands[0], "!=", operands[1]);

  const bool narrow = dtype.is_int() && dtype.itemsize() < 4;
  const bool by_sign =
      dtype.is_int_signed() && (opcode == Opcode::div || opcode == Opcode::rem || opcode == Opcode::shr ||
                                opcode == Opcode::min || opcode == Opcode::max);
  SmallVector<Expression, 3> inputs;
  for (const Expression& x : operands) inputs.push_back(by_sign ? as_number(x, dtype) : narrow ? cast("u32", x) : x);
  Expression result = is_safe(opcode, operands.back(), dtype) ? infix(inputs[0], sign_of(opcode), inputs[1])
                                                              : call(prelude.use(to_string(opcode)), inputs);
  if (is_fragile_negation(opcode, operands, dtype)) result = call(prelude.use("opaque"), result);
  if (dtype.is_bool()) return cast("bool", infix(result, "&", number(1)));
  return narrow || by_sign ? cast(c_type(dtype), result) : result;
}

Expression conversion(const Expression& x, DType from, DType to, Rounding rounding, Prelude& prelude) {
  const char* suffix = rounding == Rounding::toward_zero ? "_rtz" : "";
  if (is_narrow_float(from)) return call(prelude.use("from_" + c_type(from)), x);
  if (is_narrow_float(to)) return call(prelude.use("to_" + c_type(to) + suffix), x);
  if (to.is_bool()) return infix(x, "!=", number(0));
  if (from.is_floating() && to.is_int()) {
    const char sign = to.is_int_signed() || to.itemsize() < 4 ? 'i' : 'u';
    const Expression whole = call(prelude.use(sformat("to_{}{}", sign, std::max(to.primitive_bitwidth(), 32))), x);
    return to.itemsize() < 4 ? cast(c_type(to), whole) : whole;
  }
  if (rounding == Rounding::toward_zero && from == float64) return call(prelude.use("to_f32_rtz"), x);
  if (c_type(from) == c_type(to)) return {x.text, x.binding};
  const bool extends = from.is_int_signed() && (to.is_floating() || to.itemsize() > from.itemsize());
  return cast(c_type(to), extends ? as_number(x, from) : x);
}

/// The name is qualified, since a kernel's parameter may have the same one.
Expression library_call(const Overload& overload, ArrayRef<Expression> operands) {
  SmallVector<Expression, 4> arguments;
  for (auto [x, dtype] : llvm::zip(operands, overload.operands)) arguments.push_back(as_number(x, dtype));
  const Expression result = call(sformat("::{}", overload.cuda), arguments);
  return overload.result.is_int() ? cast(c_type(overload.result), result) : result;
}

}  // namespace

Expression spell_less(const Expression& a, const Expression& b, DType dtype) {
  return infix(as_number(a, dtype), "<", as_number(b, dtype));
}

Expression spell_linear(const Expression& x, ArrayRef<std::int64_t> images, std::int64_t first) {
  // Each term is a run of bits whose images double from one to the next.
  std::optional<Expression> total;
  std::int64_t reached = 0;
  const auto add = [&](const Expression& term, std::int64_t bits) {
    total = total ? infix(*total, reached & bits ? "^" : "+", term) : term;
    reached |= bits;
  };
  for (std::size_t low = 0, high = 1; low < images.size(); low = high++) {
    if (images[low] == 0) continue;
    std::int64_t bits = images[low];
    for (; high < images.size() && images[high] == 2 * images[high - 1] && !(bits & images[high]); ++high)
      bits |= images[high];
    Expression term = low > 0 ? infix(x, "/", number(std::int64_t{1} << low)) : x;
    if (high < images.size()) term = infix(term, "%", number(std::int64_t{1} << (high - low)));
    add(images[low] > 1 ? infix(term, "*", number(images[low])) : term, bits);
  }
  if (first != 0 || !total) add(number(first), first);
  return *total;
}

Expression spell(const Function& function, const Op& op, ArrayRef<Expression> operands, Prelude& prelude) {
  const DType dtype = function.dtype(op.result());
  const DType last = op.operands.empty() ? dtype : function.dtype(op.operands.back());
  if (op.category() == Category::arithmetic) return arithmetic(op.opcode, operands, dtype, prelude);
  if (op.opcode == Opcode::eq || op.opcode == Opcode::ne) return infix(operands[0], sign_of(op.opcode), operands[1]);
  if (op.category() == Category::comparison) {
    return infix(as_number(operands[0], last), sign_of(op.opcode), as_number(operands[1], last));
  }
  switch (op.opcode) {
    case Opcode::constant: {
      Expression spelled = literal(op.numbers[0], dtype, prelude);
      spelled.constant = op.numbers[0];
      return spelled;
    }
    case Opcode::select:
      return {sformat("{} ? {} : {}", within(operands[0], Binding::sum), within(operands[1], Binding::sum),
                      within(operands[2], Binding::sum)),
              Binding::loose};
    case Opcode::cast: return conversion(operands[0], last, dtype, static_cast<Rounding>(op.numbers[0]), prelude);
    case Opcode::bitcast:
      if (dtype.itemsize() <= 2 || (!dtype.is_floating() && !last.is_floating()))
        return cast(c_type(dtype), operands[0]);
      return call(sformat("{}<{}>", prelude.use("bit_cast"), c_type(dtype)), operands);
    case Opcode::offset: return infix(operands[0], "+", as_number(operands[1], last));
    case Opcode::libdevice: return library_call(libdevice_overloads()[op.numbers[0]], operands);
    case Opcode::linear: return spell_linear(operands[0], op.numbers);
    case Opcode::descriptor: return call(sformat("{}<{}>", prelude.use("descriptor"), joined(op.numbers)), operands);
    case Opcode::redux:
      return cast("u32", call(prelude.use(sformat("redux_{}", static_cast<Opcode>(op.numbers[0]))),
                              as_number(operands[0], dtype)));
    case Opcode::shared_buffer:
      return call(sformat("{}<{}>", prelude.use("shared_memory"), c_type(dtype.element_ty())),
                  number(SharedBuffer::from(op).offset));
    default: {  // a prelude function of the same name, which takes the operands and then the numbers
      SmallVector<Expression, 2> arguments(operands.begin(), operands.end());
      for (const std::int64_t value : op.numbers) arguments.push_back(number(value));
      return call(prelude.use(to_string(op.opcode)), arguments);
    }
  }
}

}  // namespace tegula::codegen

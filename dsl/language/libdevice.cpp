#include "dsl/language/libdevice.h"

#include <tegula/language.h>

#include <numbers>

#include "dsl/ir/libdevice.h"
#include "dsl/language/rules.h"

namespace tegula::language::libdevice {
namespace {

using ir::Overload;
using Operands = std::span<const Operand>;

/// The type that an operand has for Triton, which gives a literal its own.
bool is_exactly(const Operand& operand, DType wanted) { return type_of(operand).dtype == wanted; }

/// Beyond that, narrow floats are widened and a literal adapts, as they do at an operator.
bool can_become(const Operand& operand, DType wanted) {
  const DType own = type_of(operand).dtype;
  if (operand.is_literal()) return wanted.is_floating() || ir::fits(operand.literal(), wanted);
  return own == wanted || (is_narrow_float(own) && wanted == float32);
}

const Overload& choose(std::string_view name, Operands operands) {
  const auto named = llvm::make_filter_range(ir::libdevice_overloads(),
                                             [name](const Overload& overload) { return overload.name == name; });
  if (named.empty()) refuse("libdevice has no function `{}`", name);
  for (const auto takes : {is_exactly, can_become}) {
    for (const Overload& overload : named) {
      if (std::ranges::equal(operands, overload.operands, takes)) return overload;
    }
  }
  const auto listed = [](const Overload& overload) { return sformat("({})", joined(overload.operands)); };
  refuse("libdevice.{} takes {}, but got ({})", name, joined(named, listed, " or "),
         joined(operands, [](const Operand& operand) { return to_string(type_of(operand).dtype); }));
}

/// An fp32 result goes back to the narrow type that all the floats came in.
DType result_dtype(const Overload& overload, Operands operands) {
  std::optional<DType> given;
  for (const Operand& operand : operands) {
    const DType own = type_of(operand).dtype;
    if (!operand.is_literal() && own.is_floating()) given = given.value_or(own) == own ? own : float32;
  }
  return overload.result == float32 && given && is_narrow_float(*given) ? *given : overload.result;
}

Tensor apply(const Overload& overload, ir::Values values) {
  // Triton links libdevice so that these are the approximate instructions, as the language's own functions are.
  const Tensor x = as_tensor(values[0]);
  if (overload.name == "exp2") return language::exp2(x);
  if (overload.name == "rsqrt") return language::rsqrt(x);
  if (overload.name == "sqrt") return language::sqrt(x);
  if (overload.name == "fast_expf") return language::exp2(x * std::numbers::log2e);

  broadcast_together(sformat("libdevice.{}", overload.name), values);
  const std::int64_t index = &overload - ir::libdevice_overloads().data();
  return as_tensor(builder().make(ir::Opcode::libdevice, values, type_of(values[0]).with(overload.result), index));
}

// CUDA C has no names for the next two.

/// The reciprocal of an fp64's high word, as a high word.
Tensor high_reciprocal(const Operand& x) {
  if (!can_become(x, float64)) refuse("libdevice.rcp64h takes (fp64), but got ({})", type_of(x).dtype);
  const auto high = [](const Operand& y) { return hiloint2double(double2hiint(y), 0); };
  return high(rcp_rn(high(x)));
}

Tensor integer_power(const Operand& base, const Operand& exponent) {
  const DType dtype = type_of(base).dtype;
  Tensor square = cast(base, is_narrow_float(dtype) ? float32 : dtype);
  if (!exponent.is_literal()) {
    // fp32 would round a large exponent to an even one.
    const Tensor power = pow(square, cast(exponent, square.dtype()));
    return where(exponent & 1, copysign(power, square), power).to(dtype);
  }
  const auto n = exponent.literal().as<std::int64_t>();
  Tensor power = full(square.shape(), 1, square.dtype());
  for (std::int64_t rest = std::abs(n); rest != 0; rest /= 2, square *= square) {
    if (rest % 2 != 0) power *= square;
  }
  return (n < 0 ? rcp_rn(power) : power).to(dtype);
}

}  // namespace

Tensor call(std::string_view name, Operands operands, Location at) {
  const Call call(at);
  if (name == "rcp64h") {
    if (operands.size() != 1) refuse("libdevice.rcp64h takes 1 operand, but got {}", operands.size());
    return high_reciprocal(operands[0]);
  }
  if (name == "pow" && operands.size() == 2 && type_of(operands[0]).dtype.is_floating() &&
      is_exactly(operands[1], int32)) {
    return integer_power(operands[0], operands[1]);
  }
  const Overload& overload = choose(name, operands);
  ir::Values values;
  for (std::size_t i = 0; i < operands.size(); ++i) values.push_back(coerce(operands[i], overload.operands[i]));
  return apply(overload, values).to(result_dtype(overload, operands));
}

bool has(std::string_view name) {
  return name == "rcp64h" ||
         llvm::any_of(ir::libdevice_overloads(), [name](const Overload& overload) { return overload.name == name; });
}

namespace {

template <class... Rest>
[[gnu::noinline]] Tensor call_with(const char* name, const Operand& first, const Rest&... rest) {
  return call(name, std::array{first, rest...}, first.location());
}

}  // namespace

#define TEGULA_DEFINE(name) \
  Tensor name(const Operand& x) { return call_with(#name, x); }
TEGULA_LIBDEVICE_OF_ONE(TEGULA_DEFINE)
#undef TEGULA_DEFINE

#define TEGULA_DEFINE(name) \
  Tensor name(const Operand& a, const Operand& b) { return call_with(#name, a, b); }
TEGULA_LIBDEVICE_OF_TWO(TEGULA_DEFINE)
#undef TEGULA_DEFINE

#define TEGULA_DEFINE(name) \
  Tensor name(const Operand& a, const Operand& b, const Operand& c) { return call_with(#name, a, b, c); }
TEGULA_LIBDEVICE_OF_THREE(TEGULA_DEFINE)
#undef TEGULA_DEFINE

#define TEGULA_DEFINE(name)                                                             \
  Tensor name(const Operand& a, const Operand& b, const Operand& c, const Operand& d) { \
    return call_with(#name, a, b, c, d);                                                \
  }
TEGULA_LIBDEVICE_OF_FOUR(TEGULA_DEFINE)
#undef TEGULA_DEFINE

}  // namespace tegula::language::libdevice

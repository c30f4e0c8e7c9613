#include <tegula/language.h>

#include "dsl/language/rules.h"

namespace tegula::language {

using ir::Opcode;

namespace {

Tensor hint(Opcode opcode, const Operand& x, const Shape& values) {
  const Call call(x);
  const ir::Type type = type_of(x);
  if (std::ssize(values) != std::max(type.rank(), 1) || llvm::any_of(values, [](std::int64_t n) { return n <= 0; })) {
    refuse("{}: {} needs one positive value for each dimension, but got [{}]", opcode, type, joined(values));
  }
  return as_tensor(builder().make(opcode, as_value(x), type, values));
}

}  // namespace

Tensor multiple_of(const Operand& x, const Shape& values) { return hint(Opcode::multiple_of, x, values); }
Tensor max_contiguous(const Operand& x, const Shape& values) { return hint(Opcode::max_contiguous, x, values); }
Tensor max_constancy(const Operand& x, const Shape& values) { return hint(Opcode::max_constancy, x, values); }

void assume(const Operand& condition) {
  const Call call(condition);
  builder().append({Opcode::assume, {convert(as_value(condition), int1)}});
}

void static_assert_(bool condition, std::string_view message, Location at) {
  const Call call(at);
  if (!condition) refuse<Unfit>("static assertion failed{}{}", message.empty() ? "" : ": ", message);
}

}  // namespace tegula::language

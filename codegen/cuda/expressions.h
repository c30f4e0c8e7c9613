// Spells pure operations as C expressions.
#pragma once

#include <optional>
#include <string>

#include "codegen/cuda/prelude.h"

namespace tegula::codegen {

struct Expression {
  /// How loosely it binds. Below `sum`, C's order is too easily misread, so everything there gets parentheses.
  enum class Binding : std::uint8_t { primary, cast, product, sum, loose };

  std::string text;
  Binding binding = Binding::primary;
  /// Set for an integer or a float that is a constant.
  std::optional<ir::Cell> constant{};
};

/// An operation that is pure and not a pick or a register_id, on the expressions of its operands.
Expression spell(const ir::Function& function, const ir::Op& op, ir::ArrayRef<Expression> operands, Prelude& prelude);

/// `first ^ images(x)`, for an x that has no other bits.
Expression spell_linear(const Expression& x, ir::ArrayRef<std::int64_t> images, std::int64_t first = 0);

/// `a < b` for integers of this type.
Expression spell_less(const Expression& a, const Expression& b, DType dtype);

}  // namespace tegula::codegen

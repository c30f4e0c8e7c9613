#pragma once

#include "codegen/layout/dot_plan.h"

namespace tegula::codegen {

/// The numbers of a `multiply`: one instruction, which runs once for each step on some of the operands' registers.
struct Multiply {
  struct Operand {
    DType dtype;
    /// Whether wgmma finds m or n, and not k, along the tile's rows.
    bool transposed = false;
    /// From a step to the first register that it takes.
    LinearMap registers{};
  };

  DotMethod method;
  int columns;
  /// How many of the first steps replace the sums, which are zero, instead of adding to them.
  int fresh_steps;
  /// Whether the sums come from an earlier part of the same dot, and so may be overwritten.
  bool continues;
  Operand a, b, sums;

  int steps() const { return 1 << sums.registers.size(); }

  static Multiply from(const ir::Op& op);
  ir::Numbers numbers() const;
};

}  // namespace tegula::codegen

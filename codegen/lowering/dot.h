// A dot in one thread's terms. An operand in a tile is read a step of k at a time, or described to wgmma.
#pragma once

#include "codegen/layout/dot_plan.h"
#include "codegen/layout/tile.h"
#include "codegen/lowering/thread_builder.h"

namespace tegula::codegen {

struct DotOperand {
  /// The registers, in the plan's layout, or else where the tile starts.
  ir::Value value;
  std::optional<Tile> tile{};
};

/// After wgmma, the sums are not ready before an await_products.
ir::Value lower_dot(ThreadBuilder& b, const DotPlan& plan, const DotOperand& left, const DotOperand& right,
                    ir::Value sums, bool sums_are_zero);

}  // namespace tegula::codegen

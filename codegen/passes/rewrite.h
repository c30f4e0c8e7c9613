// What passes use to add, drop and copy operations.
#pragma once

#include <utility>

#include "dsl/ir/builder.h"

namespace tegula::codegen {

/// As below, for one region.
template <class Rewrite>
void rewrite(ir::Builder& builder, ir::Region& region, const Rewrite& replace) {
  builder.open(region.arguments);
  for (ir::Op& op : region.ops) {
    for (ir::Region& inner : op.regions) rewrite(builder, inner, replace);
    builder.location = op.location;
    replace(builder, std::move(op));
  }
  region = builder.close(region.yields);
}

/// Calls `replace(builder, op)` for each operation, innermost first. What it appends takes the operation's place.
template <class Rewrite>
void rewrite(ir::Function& function, const Rewrite& replace) {
  ir::Builder builder(function);
  rewrite(builder, function.body, replace);
}

/// Puts what `build()` appends among a region's operations, before this one, and gives that one's new place.
template <class Build>
std::size_t insert(ir::Builder& builder, ir::Region& region, std::size_t before, const Build& build) {
  builder.open();
  build();
  const std::vector<ir::Op> added = builder.close().ops;
  region.ops.insert(region.ops.begin() + static_cast<std::ptrdiff_t>(before), added.begin(), added.end());
  return before + added.size();
}

/// Appends a branch with no results, whose arms hold what `then()` and `otherwise()` append.
void branch(
    ir::Builder& builder, ir::Value condition, llvm::function_ref<void()> then,
    llvm::function_ref<void()> otherwise = [] {});

/// Gives a loop one more carried value. The caller must add its yield, and its operand to an exit_unless.
ir::Value carry(ir::Function& function, ir::Op& loop, ir::Value first);

/// A copy with values of its own, which `renamed` learns.
ir::Op clone(ir::Function& function, ir::Op op, ir::Substitution& renamed);

}  // namespace tegula::codegen

#include "codegen/analysis/layout_groups.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// A longer chain of free values is worth keeping in registers.
constexpr int max_free_depth = 64;

}  // namespace

bool is_site(const Op& op) { return op.category() >= Category::memory && op.category() != Category::control; }

bool is_anchor(const Op& op) { return op.opcode == Opcode::dot || op.opcode == Opcode::copy_tile; }

bool gathers_from_other_shape(const Function& function, const Op& op) {
  return op.opcode == Opcode::gather && function.type(op.operands[0]).shape != function.type(op.operands[1]).shape;
}

LayoutGroups::LayoutGroups(const Function& function)
    : function_(function), depths_(function.types.size()), classes_(function.types.size()) {
  walk(function.body, [&](const Op& op) { find_free(op); });
  walk(function.body, [&](const Op& op) { connect(op); });
  collect();
}

bool LayoutGroups::is_doubling(const Op& op) const {
  if (op.opcode != Opcode::broadcast || is_free(op.operands[0])) return false;
  const int size = function_.type(op.operands[0]).size();
  return size > 1 && function_.type(op.result()).size() == 2 * size;
}

void LayoutGroups::find_free(const Op& op) {
  if (!op.is_pure() || function_.type(op.result()).size() == 1 || is_doubling(op)) return;
  int depth = 0;
  for (const Value operand : op.operands) {
    if (!is_free(operand) && op.opcode != Opcode::broadcast && op.opcode != Opcode::read_tile) return;
    depth = std::max(depth, depths_[operand]);
  }
  if (depth < max_free_depth || op.opcode == Opcode::broadcast) depths_[op.result()] = depth + 1;
}

/// The operands that are in the operation's own layout.
ArrayRef<Value> LayoutGroups::in_step(const Op& op) const {
  const ArrayRef<Value> all = op.operands;
  if (op.opcode == Opcode::dot) return all.take_back();
  return all.drop_back(op.category() == Category::transfer || gathers_from_other_shape(function_, op) ? 1 : 0);
}

void LayoutGroups::connect(const Op& op) {
  const auto join = [&](Value value, unsigned node) {
    if (!is_free(value)) classes_.join(value, node);
  };
  if (op.category() == Category::control) return for_each_edge(op, join);
  if (is_site(op)) {
    const auto node = static_cast<unsigned>(function_.types.size() + nodes_.size());
    nodes_[&op] = node;
    classes_.grow(node + 1);
  } else if (!op.is_pure() || is_free(op.result()) || leaves_group(op)) {
    return;
  }
  for (const Value operand : in_step(op)) join(operand, node_of(op));
  if (op.opcode == Opcode::reduce || op.opcode == Opcode::histogram) return;
  for (const Value result : op.results) join(result, node_of(op));
}

void LayoutGroups::collect() {
  classes_.compress();
  groups_.resize(classes_.getNumClasses());
  for (Value value = 0; value < function_.types.size(); ++value) {
    of(value).index_bits = function_.type(value).index_bits();
  }
  walk(function_.body, [&](const Op& op) {
    if (op.is_pure() ? is_free(op.result()) : !is_site(op)) return;
    Group& group = of(op);
    group.ops.push_back(&op);
    if (is_site(op) && !op.operands.empty()) group.index_bits = function_.type(in_step(op)[0]).index_bits();
    if (op.category() == Category::memory) group.accesses.push_back(&op);
    if (leaves_group(op)) of(op.operands[0]).moves.push_back(&op);
  });
  // An inner region overrules those around it, as it may run more often.
  for_each_region(function_.body, [&](const Region& region) {
    for (const Op& op : llvm::reverse(region.ops)) {
      if (is_anchor(op)) of(op).anchor = &op;
    }
  });
}

}  // namespace tegula::codegen

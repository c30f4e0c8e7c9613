#include "codegen/passes/drop_unused.h"

namespace tegula::codegen {

using namespace ir;

namespace {

bool has_effect(const Op& op) {
  if (op.category() == Category::memory) return op.opcode != Opcode::load || !op.access.order.empty();
  return op.category() >= Category::transfer;
}

/// Erases the values that are not used, each with its partner, but never all of them.
void drop_unused_pairs(Values& values, Values& partners, const std::vector<bool>& used) {
  for (std::size_t i = values.size(); i-- > 0 && values.size() > 1;) {
    if (used[values[i]]) continue;
    values.erase(values.begin() + i);
    partners.erase(partners.begin() + i);
  }
}

bool is_needed(const Op& op, const std::vector<bool>& used) {
  return has_effect(op) || llvm::any_of(op.results, [&](Value result) { return used[result]; });
}

/// Goes backward, so that every use of a value has been seen when its definition is reached. Only a `for` needs more
/// rounds, as what it carries is found to be needed.
void mark_used(Region& region, std::vector<bool>& used) {
  for (Op& op : llvm::reverse(region.ops)) {
    if (!is_needed(op, used)) continue;
    if (op.opcode == Opcode::each) drop_unused_pairs(op.results, op.regions[0].yields, used);
    for (bool again = op.opcode == Opcode::for_; std::exchange(again, false);) {
      mark_used(op.regions[0], used);
      for (auto [first, carried, next, result] : llvm::zip(op.firsts(), op.carried(), op.nexts(), op.results)) {
        if (!used[carried] && !used[result]) continue;
        again = again || !used[next] || !used[carried];
        used[first] = used[carried] = used[next] = true;
      }
    }
    for (Region& inner : op.regions) {
      if (op.opcode == Opcode::for_) break;
      for (const Value yield : inner.yields) used[yield] = true;
      mark_used(inner, used);
    }
    if (op.opcode == Opcode::each) drop_unused_pairs(op.regions[0].arguments, op.operands, used);
    const std::size_t firsts = op.opcode == Opcode::for_ ? op.firsts().size() : 0;
    for (const Value operand : ArrayRef<Value>(op.operands).drop_back(firsts)) used[operand] = true;
  }
}

void drop_unused_carried(Op& loop, const std::vector<bool>& used) {
  for (std::size_t i = loop.results.size(); i-- > 0;) {
    if (used[loop.carried()[i]]) continue;
    loop.operands.erase(loop.firsts().begin() + i);
    loop.results.erase(loop.results.begin() + i);
    Region& body = loop.regions[0];
    body.arguments.erase(body.arguments.begin() + 1 + i);
    body.yields.erase(body.yields.begin() + i);
  }
}

}  // namespace

void drop_unused(Function& function) {
  std::vector<bool> used(function.types.size());
  mark_used(function.body, used);
  for_each_region(function.body, [&](Region& region) {
    llvm::erase_if(region.ops, [&](const Op& op) { return !is_needed(op, used); });
    for (Op& op : region.ops) {
      if (op.opcode == Opcode::for_) drop_unused_carried(op, used);
    }
  });
}

}  // namespace tegula::codegen

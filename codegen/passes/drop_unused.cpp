#include "codegen/passes/drop_unused.h"

namespace tegula::codegen {

using namespace ir;

namespace {

bool has_effect(const Op& op) {
  if (op.category() == Category::memory) return op.opcode != Opcode::load || !op.access.order.empty();
  if (op.opcode == Opcode::assembly) return op.is_impure_assembly();
  if (op.category() != Category::collective)
    return op.category() >= Category::transfer && op.opcode != Opcode::globaltimer;
  const auto acts = [](const Op& inner) { return inner.category() != Category::control && has_effect(inner); };
  return !op.regions.empty() && contains(op.regions[0], acts);
}

bool is_needed(const Op& op, const std::vector<bool>& used) {
  return has_effect(op) || llvm::any_of(op.results, [&](Value result) { return used[result]; });
}

void mark_used(const Region& region, std::vector<bool>& used);

/// It takes more rounds as more of what the loop carries turns out to be needed.
void mark_carried(const Op& loop, std::vector<bool>& used) {
  for (bool again = true; std::exchange(again, false);) {
    mark_used(loop.regions[0], used);
    for (auto [first, carried, next, last, result] :
         llvm::zip(loop.firsts(), loop.carried(), loop.nexts(), loop.lasts(), loop.results)) {
      if (!used[carried] && !used[result]) continue;
      again = again || !used[next] || !used[carried] || !used[last];
      used[first] = used[carried] = used[next] = used[last] = true;
    }
  }
  for (const Value bound : ArrayRef<Value>(loop.operands).drop_back(loop.results.size())) used[bound] = true;
}

/// Goes backward, so that every use of a value has been seen when its definition is reached.
void mark_used(const Region& region, std::vector<bool>& used) {
  for (const Op& op : llvm::reverse(region.ops)) {
    if (!is_needed(op, used)) continue;
    if (op.is_loop()) mark_carried(op, used);
    if (op.opcode == Opcode::exit_unless) used[op.operands[0]] = true;
    if (op.is_loop() || op.opcode == Opcode::exit_unless) continue;
    // What a branch or an `each` yields is needed only for a result that is.
    const bool is_paired = op.opcode == Opcode::if_ || op.opcode == Opcode::each;
    for (const Region& inner : op.regions) {
      for (std::size_t i = 0; i < inner.yields.size(); ++i)
        used[inner.yields[i]] = used[inner.yields[i]] || !is_paired || used[op.results[i]];
      mark_used(inner, used);
    }
    // An `each` counts its registers by an operand, so it keeps one.
    if (op.opcode == Opcode::each && llvm::none_of(op.regions[0].arguments, [&](Value value) { return used[value]; }))
      used[op.regions[0].arguments[0]] = true;
    for (std::size_t i = 0; i < op.operands.size(); ++i) {
      if (op.opcode != Opcode::each || used[op.regions[0].arguments[i]]) used[op.operands[i]] = true;
    }
  }
}

/// Erases the elements whose partners, which line up with the last of them, are not used.
void keep_used(Values& values, Values partners, const std::vector<bool>& used) {
  for (std::size_t i = 1; !values.empty() && !partners.empty(); partners.pop_back()) {
    if (used[partners.back()]) {
      ++i;
    } else {
      values.erase(values.end() - i);
    }
  }
}

void drop_unused_parts(Op& op, const std::vector<bool>& used) {
  if (op.is_loop()) {
    const Values carried(op.carried().begin(), op.carried().end());
    Region& body = op.regions[0];
    for (Values* values : {&op.operands, &op.results, &body.arguments, &body.yields}) keep_used(*values, carried, used);
    for (Op& inner : body.ops) {
      if (inner.opcode == Opcode::exit_unless) keep_used(inner.operands, carried, used);
    }
  }
  if (op.opcode == Opcode::if_ || op.opcode == Opcode::each) {
    for (Region& inner : op.regions) keep_used(inner.yields, op.results, used);
    keep_used(op.results, op.results, used);
  }
  if (op.opcode == Opcode::each) {
    Values& arguments = op.regions[0].arguments;
    keep_used(op.operands, arguments, used);
    keep_used(arguments, arguments, used);
  }
}

}  // namespace

void drop_unused(Function& function) {
  std::vector<bool> used(function.types.size());
  mark_used(function.body, used);
  for_each_region(function.body, [&](Region& region) {
    llvm::erase_if(region.ops, [&](const Op& op) { return !is_needed(op, used); });
    for (Op& op : region.ops) drop_unused_parts(op, used);
  });
}

}  // namespace tegula::codegen

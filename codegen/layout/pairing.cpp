#include "codegen/layout/pairing.h"

namespace tegula::codegen {
namespace {

// For each register.
constexpr int shuffle_cost = 2;
constexpr int shared_cost = 6;

}  // namespace

Pairings::Pairings(const ir::Function& function, ir::ArrayRef<const ir::Op*> ops) {
  for (const ir::Op* op : ops) {
    if (op->opcode == ir::Opcode::mirror) differences_.push_back(op->numbers[0]);
    if (op->opcode != ir::Opcode::reduce) continue;
    const LinearMap axis = axis_bits(function.type(op->operands[0]), static_cast<int>(op->numbers[0]));
    if (axis.size() == 1) differences_.push_back(axis[0]);
  }
}

Layout Pairings::best_layout(int index_bits, int thread_bits) const {
  const auto times = [&](std::uint32_t bit) {
    return llvm::count_if(differences_, [&](std::uint32_t bits) { return (bits & bit) != 0; });
  };
  LinearMap order = identity(index_bits);
  llvm::stable_sort(order, [&](std::uint32_t a, std::uint32_t b) { return times(a) > times(b); });
  return Layout::blocked(order, std::min(std::popcount(reach(differences_)), index_bits - thread_bits), thread_bits);
}

std::int64_t Pairings::cost_in(const Layout& layout) const {
  std::int64_t cost = 0;
  for (const std::uint32_t bits : differences_) {
    cost += bits & reach(layout.warps()) ? shared_cost : bits & reach(layout.lanes()) ? shuffle_cost : 0;
  }
  return cost << layout.register_bits();
}

}  // namespace tegula::codegen

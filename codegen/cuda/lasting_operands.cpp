#include "codegen/cuda/lasting_operands.h"

#include <llvm/ADT/STLExtras.h>

namespace tegula::codegen {

using namespace ir;

namespace {

class Finder {
 public:
  explicit Finder(const Function& function) : lasts(function.types.size()), renewed_by_(function.types.size()) {}

  void visit(const Region& region, const Op* loop) {
    for (const Op& op : region.ops) {
      if (op.is_loop()) carry(op);
      for (const Region& inner : op.regions) visit(inner, op.is_loop() ? &op : loop);
      if (!loop) continue;
      if (op.opcode == Opcode::multiply) lasts[op.result()] = renewed_by_[op.operands[0]] != loop;
      for (const Value result : op.results) renewed_by_[result] = is_renewed(op, loop) ? loop : nullptr;
    }
  }

  std::vector<bool> lasts;

 private:
  /// It goes by what an earlier visit found.
  void carry(const Op& loop) {
    for (auto [carried, next] : llvm::zip(loop.carried(), loop.nexts()))
      renewed_by_[carried] = renewed_by_[next] == &loop ? &loop : nullptr;
  }

  bool is_renewed(const Op& op, const Op* loop) const {
    const auto is_new = [&](Value value) { return renewed_by_[value] == loop; };
    if (op.opcode == Opcode::load || op.opcode == Opcode::await_products) return true;
    // The compiler may know any other condition in some registers.
    if (op.opcode == Opcode::select)
      return is_new(op.operands[0]) || (is_new(op.operands[1]) && is_new(op.operands[2]));
    return op.is_pure() && llvm::any_of(op.operands, is_new);
  }

  /// By value: the loop in each round of which all its registers surely depend on a new load or product.
  std::vector<const Op*> renewed_by_;
};

}  // namespace

std::vector<bool> find_lasting_operands(const Function& function) {
  Finder finder(function);
  // A load that runs ahead may be carried through two rounds.
  for (int visit = 0; visit < 3; ++visit) finder.visit(function.body, nullptr);
  return finder.lasts;
}

}  // namespace tegula::codegen

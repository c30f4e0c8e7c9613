#include "codegen/passes/inline_single_trips.h"

#include "codegen/passes/rewrite.h"

namespace tegula::codegen {

using namespace ir;

void inline_single_trips(Function& function) {
  llvm::DenseMap<Value, std::int64_t> naturals;
  const auto runs_once = [&](const Op& loop) {
    const auto start = naturals.find(loop.operands[0]), stop = naturals.find(loop.operands[1]);
    return start != naturals.end() && stop != naturals.end() && stop->second - start->second == 1;
  };

  Substitution lasts;
  rewrite(function, [&](Builder& b, Op op) {
    if (op.opcode == Opcode::constant && op.numbers[0] >= 0) naturals[op.result()] = op.numbers[0];
    substitute(op.operands, lasts);
    for (Region& inner : op.regions) substitute(inner.yields, lasts);
    if (op.opcode != Opcode::for_ || !runs_once(op) || always_returns(op.regions[0])) {
      b.append(std::move(op));
      return;
    }
    Region& body = op.regions[0];
    Substitution firsts{{body.arguments[0], op.operands[0]}};
    for (auto [carried, first] : llvm::zip(op.carried(), op.firsts())) firsts[carried] = first;
    substitute(body, firsts);
    for (auto [result, next] : llvm::zip(op.results, op.nexts())) lasts[result] = next;
    for (Op& inner : body.ops) b.append(std::move(inner));
  });
}

}  // namespace tegula::codegen

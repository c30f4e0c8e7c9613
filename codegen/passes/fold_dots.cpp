#include "codegen/passes/fold_dots.h"

#include "codegen/passes/rewrite.h"

namespace tegula::codegen {

using namespace ir;

namespace {

void fold_sums(Function& function, bool of_fp8) {
  const std::vector<const Op*> definitions = find_definitions(function);
  const std::vector<int> uses = count_uses(function);
  for_each_region(function.body, [&](Region& region) {
    for (Op& op : region.ops) {
      for (int side = 0; side < 2 && op.opcode == Opcode::add; ++side) {
        const Op* dot = definitions[op.operands[side]];
        if (!region.holds(dot) || dot->opcode != Opcode::dot || uses[dot->result()] > 1) continue;
        if (!is_zero(dot->operands[2], definitions) || (function.dtype(dot->operands[0]).is_fp8() && !of_fp8)) continue;
        op = {Opcode::dot,
              {dot->operands[0], dot->operands[1], op.operands[1 - side]},
              op.results,
              dot->numbers,
              dot->location};
      }
    }
  });
}

}  // namespace

void fold_dots(Function& function, DotMethod best, int architecture) {
  fold_sums(function, best != DotMethod::wgmma);
  if (best != DotMethod::mma || architecture >= 89) return;
  rewrite(function, [&](Builder& b, Op op) {
    for (Value& operand : op.operands) {
      if (op.opcode == Opcode::dot && function.dtype(operand).is_fp8())
        operand = b.cast(b.cast(operand, float32), float16);
    }
    b.append(std::move(op));
  });
}

}  // namespace tegula::codegen

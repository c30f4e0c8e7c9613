#include "codegen/analysis/elements.h"

#include "codegen/layout/linear_map.h"

namespace tegula::codegen {

using namespace ir;

Value Elements::at(Value block, std::uint32_t index) {
  if (b_.type(block).is_scalar()) return block;
  const auto [entry, is_new] = known_.try_emplace({block, index});
  if (is_new) entry->second = compute(block, index);
  return entry->second;
}

Value Elements::compute(Value block, std::uint32_t index) {
  const Op& op = *definitions_[block];
  if (op.opcode == Opcode::arange) return b_.constant(int32, op.numbers[0] + index);
  if (op.category() == Category::hint) return at(op.operands[0], index);
  if (op.category() == Category::movement) return at(op.operands[0], image_of(source_bits(b_.function(), op), index));
  Values operands;
  for (const Value operand : op.operands) operands.push_back(at(operand, index));
  return b_.make(op.opcode, operands, {b_.type(block).dtype}, op.numbers);
}

}  // namespace tegula::codegen

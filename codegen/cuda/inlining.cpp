#include "codegen/cuda/inlining.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// How many operations one expression may hold.
constexpr int max_expression = 8;

bool takes_expression(const Op& op, Value operand) {
  switch (op.opcode) {
    // These would evaluate it more than once.
    case Opcode::pick:
    case Opcode::for_:
    case Opcode::stop:
    case Opcode::each: return false;
    // It takes its registers by address.
    case Opcode::multiply: return false;
    // The loop's variables are overwritten one by one, while the expression may still have to read them.
    case Opcode::exit_unless: return operand == op.operands[0];
    // It takes its values by address.
    case Opcode::store: return operand != op.operands[2];
    case Opcode::atomic_add: return op.access.width == 1 || operand != op.operands[2];
    default: return true;
  }
}

}  // namespace

bool narrows_in_pairs(const Function& function, const Op& op) {
  if (op.opcode != Opcode::cast || static_cast<Rounding>(op.numbers[0]) != Rounding::nearest_even) return false;
  const Type& type = function.type(op.result());
  return type.size() > 1 && (type.dtype == float16 || type.dtype == bfloat16);
}

std::vector<bool> find_inlined(const Function& function) {
  const std::vector<int> uses = count_uses(function);
  const std::vector<const Op*> definitions = find_definitions(function);
  std::vector<bool> inlined(function.types.size());
  std::vector<int> sizes(function.types.size());

  const auto is_trivial = [&](const Op& op) {
    const Op* source = op.opcode == Opcode::linear ? definitions[op.operands[0]] : &op;
    return op.opcode == Opcode::constant || op.opcode == Opcode::pick ||
           (source && source->opcode == Opcode::register_id);
  };
  const auto visit = [&](const Region& region) {
    for (const Op& op : region.ops) {
      int size = 1;
      for (const Value operand : op.operands) {
        const Op* source = definitions[operand];
        if (!region.holds(source) || !source->is_elementwise() || source->location.line != op.location.line) continue;
        // Within an expression some lanes might skip a ballot.
        if (narrows_in_pairs(function, *source) || source->opcode == Opcode::ballot) continue;
        if (uses[operand] > 1 || !takes_expression(op, operand) || size + sizes[operand] > max_expression) continue;
        inlined[operand] = true;
        size += sizes[operand];
      }
      if (!op.is_pure()) continue;
      inlined[op.result()] = is_trivial(op);
      sizes[op.result()] = size;
    }
  };
  for_each_region(function.body, visit);
  return inlined;
}

}  // namespace tegula::codegen

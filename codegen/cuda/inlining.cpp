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
    case Opcode::each: return false;
    // The loop's variables are overwritten one by one, while the expression may still have to read them.
    case Opcode::exit_unless: return operand == op.operands[0];
    // It takes its values by address.
    case Opcode::store: return operand != op.operands[2];
    default: return true;
  }
}

}  // namespace

std::vector<bool> find_inlined(const Function& function) {
  const std::vector<int> uses = count_uses(function);
  const std::vector<const Op*> definitions = find_definitions(function);
  std::vector<bool> inlined(function.types.size());
  std::vector<int> sizes(function.types.size());

  const auto is_trivial = [&](const Op& op) {
    return op.opcode == Opcode::constant || op.opcode == Opcode::pick || op.opcode == Opcode::register_id ||
           (op.opcode == Opcode::linear && definitions[op.operands[0]]->opcode == Opcode::register_id);
  };
  const auto visit = [&](const Region& region) {
    for (const Op& op : region.ops) {
      int size = 1;
      for (const Value operand : op.operands) {
        const Op* source = definitions[operand];
        const bool in_region = std::less_equal()(region.ops.data(), source) && std::less()(source, &op);
        if (!in_region || !source->is_elementwise() || source->location.line != op.location.line) continue;
        if (uses[operand] > 1 || !takes_expression(op, operand) || size + sizes[operand] > max_expression) continue;
        inlined[operand] = true;
        size += sizes[operand];
      }
      if (!op.is_pure()) continue;
      inlined[op.result()] = is_trivial(op);
      sizes[op.result()] = size;
    }
  };
  visit(function.body);
  walk(function.body, [&](const Op& op) { llvm::for_each(op.regions, visit); });
  return inlined;
}

}  // namespace tegula::codegen

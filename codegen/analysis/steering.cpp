#include "codegen/analysis/steering.h"

namespace tegula::codegen {

using namespace ir;

std::vector<bool> find_steering(const Function& function) {
  std::vector<bool> steering(function.types.size());
  for (bool changed = true; std::exchange(changed, false);) {
    const auto mark = [&](Value value) {
      changed = changed || !steering[value];
      steering[value] = true;
    };
    walk(function.body, [&](const Op& op) {
      if (op.opcode == Opcode::if_ || op.opcode == Opcode::exit_unless) mark(op.operands[0]);
      if (op.opcode == Opcode::for_) llvm::for_each(ArrayRef<Value>(op.operands).take_front(2), mark);
      for_each_edge(op, [&](Value from, Value to) {
        if (steering[to]) mark(from);
      });
      const bool steers = llvm::any_of(op.results, [&](Value result) { return steering[result]; });
      if (steers && op.category() != Category::control) for_each_use(op, mark);
    });
  }
  return steering;
}

}  // namespace tegula::codegen

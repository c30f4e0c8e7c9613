#include "codegen/passes/mark_territories.h"

#include <map>

#include "codegen/analysis/contiguity.h"

namespace tegula::codegen {

using namespace ir;

namespace {

class Marker {
 public:
  Marker(const Function& function, const Layouts& layouts)
      : function_(function),
        layouts_(layouts),
        definitions_(find_definitions(function)),
        patterns_(find_unhinted_patterns(function)),
        depths_(function.types.size()) {}

  void mark(Region& region, int depth) {
    for (const Value argument : region.arguments) depths_[argument] = depth;
    for (Op& op : region.ops) {
      // What an element does on its own may be done by any thread.
      if (op.category() == Category::control) {
        for (Region& inner : op.regions) mark(inner, depth + (op.is_loop() ? 1 : 0));
      }
      for (const Value result : op.results) depths_[result] = depth;
      if (op.category() == Category::memory && !op.access.steady) mark(op);
    }
  }

 private:
  const Op* defined_by(Value value, Opcode opcode) const {
    return definitions_[value] && definitions_[value]->opcode == opcode ? definitions_[value] : nullptr;
  }

  /// The earliest pointer that this scalar one is a multiple of 2^exponent elements away from.
  Value earliest(Value pointer, int exponent) const {
    const Op* step = defined_by(pointer, Opcode::offset);
    return step && patterns_[step->operands[1]].divisibility() >= exponent ? earliest(step->operands[0], exponent)
                                                                           : pointer;
  }

  void mark(Op& op) {
    const Value pointer = op.operands[0];
    const Type& type = function_.type(pointer);
    const int bits = type.index_bits();
    op.access.whole_program = bits == 0 && op.is_atomic() && op.access.order != "relaxed";
    // Threads that hold copies each read scratch memory for themselves.
    if (op.access.shared && op.opcode == Opcode::load && layouts_[pointer].replicated() != 0) return;

    Value anchor = bits == 0 ? earliest(pointer, 0) : pointer;
    LinearMap order;
    if (bits > 0) {
      const Op* offset = defined_by(pointer, Opcode::offset);
      const Op* splat = offset ? defined_by(offset->operands[0], Opcode::broadcast) : nullptr;
      if (!splat || function_.type(splat->operands[0]).size() != 1) return;
      const Pattern& offsets = patterns_[offset->operands[1]];
      llvm::append_range(order, offsets.run(1));
      if (std::ssize(order) != bits) return;
      if (offsets.alignment >= bits) anchor = earliest(splat->operands[0], bits);
    }

    std::vector<std::int64_t> key = {anchor, bits};
    llvm::append_range(key, compose(invert(order, bits), layouts_[pointer].threads));
    op.access.territory = territories_.try_emplace(key, territories_.size() + 1).first->second;
    op.access.territory_depth = depths_[anchor];
  }

  const Function& function_;
  const Layouts& layouts_;
  std::vector<const Op*> definitions_;
  Patterns patterns_;
  std::vector<int> depths_;  // how many loops are around each value's definition
  std::map<std::vector<std::int64_t>, int> territories_;
};

}  // namespace

void mark_territories(Function& function, const Layouts& layouts) { Marker(function, layouts).mark(function.body, 0); }

}  // namespace tegula::codegen

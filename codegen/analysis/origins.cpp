#include "codegen/analysis/origins.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// Inline PTX gets its addresses as plain numbers.
bool may_write_anywhere(const Op& op) {
  const auto has = [&](std::string_view instruction) { return op.texts[0].find(instruction) != std::string::npos; };
  return op.opcode == Opcode::assembly && llvm::any_of(std::array{"st.", "atom.", "red.", "cp."}, has);
}

}  // namespace

Origins find_origins(const Function& function) {
  Origins origins(function.types.size());
  bool changed = true;
  const auto add = [&](Value pointer, Value origin) {
    if (!function.dtype(pointer).is_ptr() || llvm::is_contained(origins[pointer], origin)) return;
    origins[pointer].push_back(origin);
    changed = true;
  };
  const auto flow = [&](Value from, Value to) {
    if (from == to) return;
    for (const Value origin : origins[from]) add(to, origin);
  };

  for (const Value parameter : function.body.arguments) add(parameter, parameter);
  while (std::exchange(changed, false)) {
    walk(function.body, [&](const Op& op) {
      if (op.category() == Category::control) return for_each_edge(op, flow);
      const bool takes_pointer = llvm::any_of(op.operands, [&](Value v) { return function.dtype(v).is_ptr(); });
      for (const Value result : op.results) {
        if (op.opcode == Opcode::shared_buffer) {
          add(result, result);
        } else if (op.is_pure() && takes_pointer) {
          for (const Value operand : op.operands) flow(operand, result);
        } else if (op.opcode != Opcode::constant || op.numbers[0] != 0) {
          add(result, unknown_origin);
        }
      }
    });
  }
  return origins;
}

SmallVector<Reach, 2> reaches(const Function& function, const Op& op) {
  if (op.category() == Category::memory) return {{op.operands[0], op.opcode, op.access.shared}};
  SmallVector<Reach, 2> all;
  if (op.category() == Category::transfer) {
    if (op.opcode != Opcode::write_tile) all.push_back({op.operands[0], Opcode::load, false});
    all.push_back({op.operands.back(), Opcode::store, true});
  }
  if (op.opcode == Opcode::multiply || op.opcode == Opcode::await_products || op.opcode == Opcode::await_copies) {
    for (const Value operand : op.operands) {
      if (function.dtype(operand).is_ptr()) all.push_back({operand, Opcode::load, true});
    }
  }
  return all;
}

std::size_t parameter_index(const Function& function, Value parameter) {
  return llvm::find(function.body.arguments, parameter) - function.body.arguments.begin();
}

Effects find_effects(const Function& function, const Origins& origins) {
  Effects effects{std::vector<Effect>(function.body.arguments.size()), {}};
  walk(function.body, [&](const Op& op) {
    if (may_write_anywhere(op)) {
      for (auto [parameter, effect] : llvm::zip(function.body.arguments, effects.parameters)) {
        if (function.dtype(parameter).is_ptr()) effect.reads = effect.writes = true;
      }
    }
    if (op.category() != Category::memory || op.access.shared) return;
    for (const Value origin : origins[op.operands[0]]) {
      Effect& effect =
          origin == unknown_origin ? effects.unknown : effects.parameters[parameter_index(function, origin)];
      effect.reads |= op.opcode != Opcode::store;
      effect.writes |= op.opcode != Opcode::load;
    }
  });
  return effects;
}

}  // namespace tegula::codegen

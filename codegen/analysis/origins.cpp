#include "codegen/analysis/origins.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// Inline PTX gets its addresses as plain numbers.
bool may_write_anywhere(const Op& op) {
  const auto has = [&](std::string_view instruction) { return op.texts[0].find(instruction) != std::string::npos; };
  return op.opcode == Opcode::assembly && llvm::any_of(std::array{"st.", "atom.", "red.", "cp."}, has);
}

/// What a collective operation hands on, to its function and to its results.
template <class Flow>
void for_each_collective_edge(const Op& op, const Flow& flow) {
  if (op.regions.empty()) return flow(op.operands.back(), op.result());
  const Region& body = op.regions[0];
  for (std::size_t i = 0; i < body.arguments.size(); ++i) {
    flow(op.operands[i % op.operands.size()], body.arguments[i]);
    if (op.opcode != Opcode::each) flow(op.results[i % op.results.size()], body.arguments[i]);
  }
  for (auto [yield, result] : llvm::zip(body.yields, op.results)) flow(yield, result);
  if (op.opcode == Opcode::each) return;
  for (auto [operand, result] : llvm::zip(op.operands, op.results)) flow(operand, result);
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

  Values escaped;
  const auto escape = [&](Value pointer) {
    for (const Value origin : origins[pointer]) {
      if (!is_buffer(function, origin) || llvm::is_contained(escaped, origin)) continue;
      escaped.push_back(origin);
      changed = true;
    }
  };

  for (const Value parameter : function.body.arguments) add(parameter, parameter);
  while (std::exchange(changed, false)) {
    walk(function.body, [&](const Op& op) {
      if (op.category() == Category::control) return for_each_edge(op, flow);
      if (!op.regions.empty() || op.opcode == Opcode::mirror || op.opcode == Opcode::gather)
        return for_each_collective_edge(op, flow);
      if (op.opcode == Opcode::bitcast && !function.dtype(op.result()).is_ptr()) return escape(op.operands[0]);
      const bool takes_pointer = llvm::any_of(op.operands, [&](Value v) { return function.dtype(v).is_ptr(); });
      for (const Value result : op.results) {
        if (op.allocates()) {
          add(result, result);
        } else if (op.is_pure() && takes_pointer) {
          for (const Value operand : op.operands) flow(operand, result);
        } else if (op.opcode != Opcode::constant || op.numbers[0] != 0) {
          add(result, unknown_origin);
          for (const Value buffer : escaped) add(result, buffer);
        }
      }
    });
  }
  return origins;
}

bool is_buffer(const Function& function, Value origin) {
  return origin != unknown_origin && !llvm::is_contained(function.body.arguments, origin);
}

SmallVector<Reach, 2> reaches(const Function& function, const Origins& origins, const Op& op) {
  SmallVector<Reach, 2> all;
  const auto reach = [&](Value pointer, Opcode opcode, bool shared) {
    for (const Value origin : origins[pointer]) {
      if (is_buffer(function, origin) == shared) all.push_back({origin, opcode, shared});
    }
  };
  if (op.category() == Category::memory) {
    if (!op.access.shared) reach(op.operands[0], op.opcode, false);
    if (op.access.shared || op.access.scratch) reach(op.operands[0], op.opcode, true);
  }
  if (op.category() == Category::transfer) {
    if (op.opcode != Opcode::write_tile) reach(op.operands[0], Opcode::load, false);
    reach(op.operands.back(), Opcode::store, true);
  }
  if (op.opcode == Opcode::multiply || op.opcode == Opcode::await_products || op.opcode == Opcode::await_copies ||
      op.opcode == Opcode::await_boxes || op.opcode == Opcode::store_box || op.opcode == Opcode::fork) {
    for (const Value operand : op.operands) reach(operand, Opcode::load, true);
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
    if (op.category() != Category::memory) return;
    for (const Value origin : origins[op.operands[0]]) {
      if (is_buffer(function, origin)) continue;
      Effect& effect =
          origin == unknown_origin ? effects.unknown : effects.parameters[parameter_index(function, origin)];
      effect.reads |= op.opcode != Opcode::store;
      effect.writes |= op.opcode != Opcode::load;
    }
  });
  return effects;
}

}  // namespace tegula::codegen

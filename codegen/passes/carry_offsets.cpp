#include "codegen/passes/carry_offsets.h"

#include <optional>

#include "codegen/passes/rewrite.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// What the pass must know of the function as it was.
struct Moves {
  llvm::DenseMap<Value, Value> splats;                     // a block -> the scalar that fills it
  llvm::DenseMap<Value, std::pair<Value, Value>> shifted;  // a block -> the block and the scalar that add up to it

  void note(const Function& function, const Op& op) {
    if (op.opcode == Opcode::broadcast && function.type(op.operands[0]).is_scalar())
      splats[op.result()] = op.operands[0];
    const bool adds = op.opcode == Opcode::offset || (op.opcode == Opcode::add && function.dtype(op.result()).is_int());
    if (adds && splats.count(op.operands[1])) shifted[op.result()] = {op.operands[0], splats[op.operands[1]]};
  }

  /// The scalars that lead from one block to the other, if that is all that happens.
  std::optional<Values> between(Value from, Value to) const {
    Values steps;
    for (; to != from; to = shifted.lookup(to).first) {
      if (!shifted.count(to)) return std::nullopt;
      steps.push_back(shifted.lookup(to).second);
    }
    return steps;
  }
};

/// Rewrites the loop's carried value number i. What must follow the loop goes into `after`.
void carry_offset(Builder& b, Op& loop, std::size_t i, const Values& steps, Region& after) {
  Function& function = b.function();
  Region& body = loop.regions[0];
  const Value first = loop.firsts()[i];
  const Type type = function.type(first);
  const DType dtype = type.dtype.is_ptr() ? int64 : type.dtype;
  // Makes `slot` a scalar, and defines the block that it was.
  const auto replace = [&](Value& slot) {
    const Value block = std::exchange(slot, function.new_value({dtype}));
    b.append({type.dtype.is_ptr() ? Opcode::offset : Opcode::add, {first, b.broadcast(slot, type.shape)}, {block}});
  };

  loop.operands[3 + i] = b.constant(dtype, 0);
  insert(b, body, 0, [&] { replace(body.arguments[1 + i]); });
  insert(b, body, body.ops.size(), [&] {
    body.yields[i] = body.arguments[1 + i];
    for (const Value step : steps) body.yields[i] = b.compute(Opcode::add, {body.yields[i], b.cast(step, dtype)});
  });
  insert(b, after, 0, [&] { replace(loop.results[i]); });
}

}  // namespace

void carry_offsets(Function& function) {
  Moves moves;
  rewrite(function, [&](Builder& b, Op op) {
    moves.note(function, op);
    Region after;
    for (std::size_t i = 0; op.opcode == Opcode::for_ && i < op.results.size(); ++i) {
      const std::optional<Values> steps = moves.between(op.carried()[i], op.nexts()[i]);
      if (steps && !steps->empty()) carry_offset(b, op, i, *steps, after);
    }
    b.append(std::move(op));
    for (Op& later : after.ops) b.append(std::move(later));
  });
}

}  // namespace tegula::codegen

#include "codegen/passes/hoist_divisions.h"

#include <llvm/ADT/DenseSet.h>

#include "codegen/passes/rewrite.h"

namespace tegula::codegen {

using namespace ir;

namespace {

Value divide(Builder& b, const Op& op, Value reciprocal) {
  const Value number = op.operands[0], divisor = op.operands[1];
  const Value quotient = b.compute(Opcode::umulhi, {number, reciprocal});
  const Value rest = b.compute(Opcode::sub, {number, b.compute(Opcode::mul, {quotient, divisor})});
  if (op.opcode == Opcode::rem) return b.compute(Opcode::min, {rest, b.compute(Opcode::sub, {rest, divisor})});
  return b.compute(Opcode::add, {quotient, b.cast(b.compute(Opcode::le, {divisor, rest}), uint32)});
}

}  // namespace

void hoist_divisions(Function& function) {
  const auto is_division = [&](const Op& op) {
    return (op.opcode == Opcode::div || op.opcode == Opcode::rem) && function.dtype(op.result()) == uint32;
  };
  llvm::DenseSet<Value> constants;
  walk(function.body, [&](const Op& op) {
    if (op.opcode == Opcode::constant) constants.insert(op.result());
  });

  Substitution replaced;
  rewrite(function, [&](Builder& b, Op loop) {
    if (!loop.is_loop()) return void(b.append(std::move(loop)));
    llvm::DenseSet<Value> unfit = constants;
    for (const Region& body : loop.regions) unfit.insert(body.arguments.begin(), body.arguments.end());
    Substitution reciprocals;
    for (Region& body : loop.regions) {
      for (const Op& op : body.ops) {
        unfit.insert(op.results.begin(), op.results.end());
        if (!is_division(op)) continue;
        const Value divisor = op.operands[1];
        if (unfit.contains(divisor) || !b.type(divisor).is_scalar() || reciprocals.count(divisor) > 0) continue;
        const Value positive = b.compute(Opcode::max, {divisor, b.constant(uint32, 1)});
        reciprocals[divisor] = b.compute(Opcode::div, {b.constant(uint32, UINT32_MAX), positive});
      }
      b.open(body.arguments);
      for (Op& op : body.ops) {
        b.location = op.location;
        if (is_division(op) && reciprocals.count(op.operands[1]) > 0) {
          replaced[op.result()] = divide(b, op, reciprocals[op.operands[1]]);
        } else {
          b.append(std::move(op));
        }
      }
      body = b.close(body.yields);
    }
    b.append(std::move(loop));
  });
  substitute(function.body, replaced);
}

}  // namespace tegula::codegen

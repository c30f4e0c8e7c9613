#include "codegen/passes/hoist_divisions.h"

#include <llvm/ADT/DenseSet.h>

#include <optional>

#include "codegen/passes/rewrite.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// The divisions that could use a reciprocal, by their results, each with the scalar that it divides by.
Substitution find_divisors(const Function& function) {
  const std::vector<const Op*> definitions = find_definitions(function);
  Substitution divisors;
  walk(function.body, [&](const Op& op) {
    if ((op.opcode != Opcode::div && op.opcode != Opcode::rem) || function.dtype(op.result()) != uint32) return;
    const auto is = [&](Value value, Opcode opcode) {
      return definitions[value] && definitions[value]->opcode == opcode;
    };
    Value divisor = op.operands[1];
    while (is(divisor, Opcode::pick)) divisor = definitions[divisor]->operands[0];
    if (function.type(divisor).is_scalar() && !is(divisor, Opcode::constant)) divisors[op.result()] = divisor;
  });
  return divisors;
}

void divide(Builder& b, const Op& op, Value reciprocal) {
  const Value number = op.operands[0], divisor = op.operands[1];
  if (const Type type = b.type(number); !type.is_scalar()) {
    reciprocal = b.make(Opcode::pick, reciprocal, type, Numbers(1 + type.index_bits(), 0));
  }
  const Value quotient = b.compute(Opcode::umulhi, {number, reciprocal});
  const Value rest = b.compute(Opcode::sub, {number, b.compute(Opcode::mul, {quotient, divisor})});
  if (op.opcode == Opcode::rem) {
    b.append({Opcode::min, {rest, b.compute(Opcode::sub, {rest, divisor})}, op.results});
  } else {
    b.append({Opcode::add, {quotient, b.cast(b.compute(Opcode::le, {divisor, rest}), uint32)}, op.results});
  }
}

}  // namespace

void hoist_divisions(Function& function) {
  Substitution divisors = find_divisors(function);
  rewrite(function, [&](Builder& b, Op loop) {
    if (!loop.is_loop()) return void(b.append(std::move(loop)));
    Region& body = loop.regions[0];
    llvm::DenseSet<Value> own;
    for_each_region(body, [&](const Region& region) {
      own.insert(region.arguments.begin(), region.arguments.end());
      for (const Op& op : region.ops) own.insert(op.results.begin(), op.results.end());
    });
    const auto fixed_divisor = [&](const Op& op) -> std::optional<Value> {
      const auto found = op.results.empty() ? divisors.end() : divisors.find(op.results[0]);
      return found == divisors.end() || own.contains(found->second) ? std::nullopt : std::optional(found->second);
    };

    Substitution reciprocals;
    walk(body, [&](const Op& op) {
      const std::optional<Value> divisor = fixed_divisor(op);
      if (!divisor || reciprocals.count(*divisor) > 0) return;
      const Value positive = b.compute(Opcode::max, {*divisor, b.constant(uint32, 1)});
      reciprocals[*divisor] = b.compute(Opcode::div, {b.constant(uint32, UINT32_MAX), positive});
    });
    rewrite(b, body, [&](Builder& in, Op op) {
      const std::optional<Value> divisor = fixed_divisor(op);
      if (!divisor) return void(in.append(std::move(op)));
      divide(in, op, reciprocals[*divisor]);
      divisors.erase(op.result());
    });
    b.append(std::move(loop));
  });
}

}  // namespace tegula::codegen

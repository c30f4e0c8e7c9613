#include "codegen/passes/count_trips.h"

#include "codegen/passes/rewrite.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// The length of Python's `range(start, stop, step)`, and 0 for a step of 0.
Value trips(Builder& b, Value start, Value stop, Value step, DType count) {
  const Value zero = b.constant(b.type(step).dtype, 0);
  const Value falls = b.compute(Opcode::lt, {step, zero});
  const Value low = b.compute(Opcode::select, {falls, stop, start});
  const Value high = b.compute(Opcode::select, {falls, start, stop});
  const Value stride = b.compute(Opcode::select, {falls, b.compute(Opcode::sub, {zero, step}), step});

  const Value one = b.constant(count, 1);
  const Value span = b.compute(Opcode::sub, {b.cast(high, count), b.cast(low, count)});
  const Value after_first = b.compute(Opcode::div, {b.compute(Opcode::sub, {span, one}), b.cast(stride, count)});
  const Value runs =
      b.compute(Opcode::bit_and, {b.compute(Opcode::ne, {step, zero}), b.compute(Opcode::lt, {low, high})});
  return b.compute(Opcode::select, {runs, b.compute(Opcode::add, {after_first, one}), b.constant(count, 0)});
}

}  // namespace

void count_trips(Function& function) {
  std::vector<bool> is_one(function.types.size());
  rewrite(function, [&](Builder& b, Op op) {
    if (op.opcode == Opcode::constant) is_one[op.result()] = op.numbers[0] == 1;
    if (op.opcode == Opcode::for_ && !is_one[op.operands[2]]) {
      const Value start = op.operands[0];
      const Value step = op.operands[2];
      const DType count = function.dtype(step) == int32 ? uint32 : uint64;
      op.operands[1] = trips(b, start, op.operands[1], step, count);
      op.operands[0] = b.constant(count, 0);
      op.operands[2] = b.constant(int32, 1);

      Region& body = op.regions[0];
      const Value counter = std::exchange(body.arguments[0], function.new_value({count}));
      const DType dtype = function.dtype(counter);
      insert(b, body, 0, [&] {
        const Value advance = b.compute(Opcode::mul, {b.cast(body.arguments[0], dtype), b.cast(step, dtype)});
        b.append({Opcode::add, {start, advance}, {counter}});
      });
    }
    b.append(std::move(op));
  });
}

}  // namespace tegula::codegen

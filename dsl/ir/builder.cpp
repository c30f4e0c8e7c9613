#include "dsl/ir/builder.h"

namespace tegula::ir {

Region Builder::close(Values yields) {
  Region closed = std::move(open_.back());
  open_.pop_back();
  closed.yields = std::move(yields);
  return closed;
}

Op& Builder::append(Op op, ArrayRef<Type> result_types) {
  for (const Type& result_type : result_types) op.results.push_back(function_.new_value(result_type));
  if (op.location.line == 0) op.location = location;
  return region().ops.emplace_back(std::move(op));
}

Value Builder::make(Opcode opcode, ArrayRef<Value> operands, const Type& type, ArrayRef<std::int64_t> numbers) {
  Op op{opcode};
  op.operands.assign(operands.begin(), operands.end());
  op.numbers.assign(numbers.begin(), numbers.end());
  return append(std::move(op), type).result();
}

Value Builder::constant(DType dtype, Cell cell) {
  return make(Opcode::constant, {}, {dtype}, static_cast<std::int64_t>(wrap(cell, dtype)));
}

Value Builder::compute(Opcode opcode, ArrayRef<Value> operands) {
  const Type& model = type(operands[opcode == Opcode::select ? 1 : 0]);
  return make(opcode, operands, describe(opcode).category == Category::comparison ? model.with(int1) : model);
}

Value Builder::cast(Value value, DType dtype, Rounding rounding) {
  if (type(value).dtype == dtype) return value;
  return make(Opcode::cast, value, type(value).with(dtype), static_cast<std::int64_t>(rounding));
}

Value Builder::bitcast(Value value, DType dtype) {
  return type(value).dtype == dtype ? value : make(Opcode::bitcast, value, type(value).with(dtype));
}

Value Builder::broadcast(Value value, const Numbers& shape) {
  return type(value).shape == shape ? value : make(Opcode::broadcast, value, {type(value).dtype, shape});
}

}  // namespace tegula::ir

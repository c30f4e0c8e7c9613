#include "dsl/ir/ir.h"

#include "dsl/support/format.h"

namespace tegula::ir {

int Type::first_bit(int axis) const {
  int bits = 0;
  for (int later = axis + 1; later < rank(); ++later) bits += log2(shape[later]);
  return bits;
}

std::string to_string(const Type& type) {
  return type.is_scalar() ? to_string(type.dtype) : sformat("{}[{}]", type.dtype, joined(type.shape));
}

bool Region::holds(const Op* op) const {
  return std::less_equal()(ops.data(), op) && std::less()(op, ops.data() + ops.size());
}

ArrayRef<Value> Op::lasts() const {
  if (opcode == Opcode::for_) return carried();
  const auto exit = llvm::find_if(regions[0].ops, [](const Op& op) { return op.opcode == Opcode::exit_unless; });
  ensure(exit != regions[0].ops.end(), "a loop has no exit");
  return ArrayRef<Value>(exit->operands).drop_front();
}

bool acts_on_each(const Op& op) {
  return op.opcode == Opcode::each && contains(op.regions[0], [](const Op& inner) {
           return inner.opcode == Opcode::store || inner.is_atomic() || inner.opcode == Opcode::print ||
                  inner.is_impure_assembly();
         });
}

bool always_returns(const Region& region) {
  return llvm::any_of(region.ops, [](const Op& op) {
    return op.opcode == Opcode::return_ || (op.opcode == Opcode::if_ && llvm::all_of(op.regions, always_returns));
  });
}

void substitute(Values& values, const Substitution& substitution) {
  for (Value& value : values) {
    if (const auto found = substitution.find(value); found != substitution.end()) value = found->second;
  }
}

void substitute(Region& region, const Substitution& substitution) {
  for (Op& op : region.ops) {
    substitute(op.operands, substitution);
    for (Region& inner : op.regions) substitute(inner, substitution);
  }
  substitute(region.yields, substitution);
}

std::vector<const Op*> find_definitions(const Function& function) {
  std::vector<const Op*> definitions(function.types.size());
  walk(function.body, [&](const Op& op) {
    for (const Value result : op.results) definitions[result] = &op;
  });
  return definitions;
}

std::vector<int> count_uses(const Function& function) {
  std::vector<int> uses(function.types.size());
  for (const Op& op : function.body.ops) for_each_use(op, [&](Value value) { ++uses[value]; });
  return uses;
}

bool is_zero(Value value, ArrayRef<const Op*> definitions) {
  const Op* op = definitions[value];
  if (op && op->category() == Category::movement) return is_zero(op->operands[0], definitions);
  return op && op->opcode == Opcode::constant && op->numbers[0] == 0;
}

SmallVector<std::uint32_t> source_bits(const Function& function, const Op& op) {
  const Type& from = function.type(op.operands[0]);
  const Type& to = function.type(op.result());
  SmallVector<std::uint32_t> bits;
  if (op.opcode != Opcode::broadcast && op.opcode != Opcode::permute) {
    for (int bit = 0; bit < to.index_bits(); ++bit) bits.push_back(1U << bit);
    return bits;
  }
  for (int axis = to.rank() - 1; axis >= 0; --axis) {
    const int source = op.opcode == Opcode::permute ? static_cast<int>(op.numbers[axis]) : axis;
    const bool repeated = from.is_scalar() || from.shape[source] == 1;
    for (int bit = 0; bit < log2(to.shape[axis]); ++bit) {
      bits.push_back(repeated ? 0 : 1U << (from.first_bit(source) + bit));
    }
  }
  return bits;
}

}  // namespace tegula::ir

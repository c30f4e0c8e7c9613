#include "dsl/ir/overflow.h"

#include "dsl/support/format.h"

namespace tegula::ir {

bool may_overflow(const Function& function, const Op& op) {
  const bool grows =
      op.opcode == Opcode::add || op.opcode == Opcode::sub || op.opcode == Opcode::mul || op.opcode == Opcode::shl;
  return grows && op.numbers.empty() && function.dtype(op.result()) == int32;
}

ArrayRef<Value> carriers(const Function& function, const Op& op) {
  if (op.results.size() != 1) return {};
  const DType dtype = function.dtype(op.result());
  if (!dtype.is_ptr() && dtype != int32 && dtype != int64 && dtype != uint64) return {};
  const ArrayRef<Value> all = op.operands;
  switch (op.opcode) {
    case Opcode::select:
    case Opcode::gather: return all.drop_front();
    case Opcode::mirror: return all;
    case Opcode::umulhi:
    case Opcode::libdevice: return {};
    default: return op.is_pure() && (dtype != uint64 || !cuts_down(op)) ? all : ArrayRef<Value>();
  }
}

bool cuts_down(const Op& op) {
  constexpr Opcode cutting[] = {Opcode::rem, Opcode::shr, Opcode::bit_and, Opcode::bit_or, Opcode::bit_xor};
  return llvm::is_contained(cutting, op.opcode);
}

std::string explain_overflow(const Op& op, const Op& access) {
  const char* noun = op.opcode == Opcode::add   ? "sum"
                     : op.opcode == Opcode::sub ? "difference"
                     : op.opcode == Opcode::mul ? "product"
                                                : "shift";
  return sformat("this {} wrapped around, and the address of the {} at {} depends on it. Cast an operand to int64",
                 noun, access.opcode, access.location);
}

OverflowPaths::OverflowPaths(const Function& function)
    : definitions_(find_definitions(function)), sources_(function.types.size()) {
  const auto flow = [&](Value from, Value to) { sources_[to].push_back(from); };
  walk(function.body, [&](const Op& op) {
    for_each_edge(op, flow);
    if (op.opcode == Opcode::each) {
      for (auto [operand, argument] : llvm::zip(op.operands, op.regions[0].arguments)) flow(operand, argument);
      for (auto [yield, result] : llvm::zip(op.regions[0].yields, op.results)) flow(yield, result);
    }
    if (op.opcode == Opcode::for_) flow(op.operands[0], op.regions[0].arguments[0]);
    for (const Value carrier : carriers(function, op)) flow(carrier, op.result());
  });
}

llvm::DenseSet<Value> OverflowPaths::upstream(Value value, bool through_cuts) const {
  llvm::DenseSet<Value> found;
  for (Values open = {value}; !open.empty();) {
    const Value next = open.pop_back_val();
    const bool ends = !through_cuts && definitions_[next] && cuts_down(*definitions_[next]);
    if (found.insert(next).second && !ends) open.append(sources_[next]);
  }
  return found;
}

}  // namespace tegula::ir

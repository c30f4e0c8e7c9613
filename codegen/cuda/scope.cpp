#include "codegen/cuda/scope.h"

#include <llvm/ADT/Sequence.h>

#include "codegen/cuda/inlining.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// NVRTC's time grows with the square of a function's loops. So with more arrays than this, short loops are written
/// out.
constexpr int many_arrays = 300;
constexpr int short_loop = 8;

}  // namespace

Scope::Scope(const Function& function)
    : function_(function),
      definitions_(find_definitions(function)),
      uses_(count_uses(function)),
      inlined_(find_inlined(function)),
      names_(function.types.size()) {
  const auto is_array = [&](Value value) { return definitions_[value] && !inlined_[value] && size(value) > 1; };
  is_long_ = llvm::count_if(llvm::seq<Value>(0, function.types.size()), is_array) > many_arrays;
}

void Scope::define(Value value, std::string_view initial) { declare(names_[value] = new_name(), value, initial); }

void Scope::assign(ArrayRef<Value> targets, ArrayRef<Value> sources) {
  SmallVector<std::string> values;
  for (auto [target, source] : llvm::zip(targets, sources)) {
    const bool is_pick = inlined_[source] && definitions_[source]->opcode == Opcode::pick;
    const Value read = is_pick ? definitions_[source]->operands[0] : source;
    const bool changes = llvm::any_of(targets, [&](Value other) { return names_[other] == names_[read]; });
    const bool stays = !is_pick && names_[source] == names_[target];
    values.push_back(stays ? "" : changes ? element(copy_of(source), source) : at(source).text);
  }
  for (auto [target, value] : llvm::zip(targets, values)) {
    if (!value.empty()) for_registers(size(target), sformat("{} = {};", at(target).text, value));
  }
}

Expression Scope::at(Value value, const Expression& index) {
  if (!inlined_[value]) return {element(names_[value], value, index)};
  const Op& op = *definitions_[value];
  if (op.opcode == Opcode::register_id) return index;
  if (op.opcode == Opcode::pick) {
    return at(op.operands[0], spell_linear(index, ArrayRef<std::int64_t>(op.numbers).drop_front(), op.numbers[0]));
  }
  return computed(op, index);
}

Expression Scope::computed(const Op& op, const Expression& index) {
  SmallVector<Expression, 3> operands;
  for (const Value operand : op.operands) operands.push_back(at(operand, index));
  return spell(function_, op, operands, prelude);
}

std::string Scope::address(Value value, const Expression& index) {
  return "&" + element(variable(value), value, index);
}

std::string Scope::register_loop(int count, int step) {
  return sformat("for (u32 r = 0; r < {}; {})", count, step == 1 ? "++r" : sformat("r += {}", step));
}

void Scope::for_registers(int count, std::string_view statement, int step) {
  if (count == 1) return out.line(statement);
  if (is_long_ && count / step <= short_loop) {
    for (int r = 0; r < count; r += step)
      out.line(sformat("{{ [[maybe_unused]] constexpr u32 r = {}; {} }}", r, statement));
    return;
  }
  out.line("#pragma unroll");
  out.line(sformat("{} {}", register_loop(count, step), statement));
}

void Scope::declare(const std::string& name, Value like, std::string_view initial) {
  const std::string head = sformat("{} {}", c_type(function_.dtype(like)), name);
  if (size(like) == 1 && !initial.empty()) return out.line(sformat("{} = {};", head, initial));
  out.line(size(like) == 1 ? head + ";" : sformat("{}[{}];", head, size(like)));
  if (!initial.empty()) for_registers(size(like), sformat("{}[r] = {};", name, initial));
}

std::string Scope::copy_of(Value value) {
  std::string name = new_name();
  declare(name, value, at(value).text);
  return name;
}

std::string Scope::element(const std::string& name, Value like, const Expression& index) const {
  return size(like) == 1 ? name : sformat("{}[{}]", name, index.text);
}

}  // namespace tegula::codegen

#include "codegen/passes/rewrite.h"

namespace tegula::codegen {

using namespace ir;

void branch(Builder& builder, Value condition, llvm::function_ref<void()> then, llvm::function_ref<void()> otherwise) {
  Op op{Opcode::if_, {condition}};
  for (const auto& arm : {then, otherwise}) {
    builder.open();
    arm();
    op.regions.push_back(builder.close());
  }
  builder.append(std::move(op));
}

Value carry(Function& function, Op& loop, Value first) {
  loop.operands.push_back(first);
  loop.results.push_back(function.new_value(function.type(first)));
  return loop.regions[0].arguments.emplace_back(function.new_value(function.type(first)));
}

Op clone(Function& function, Op op, Substitution& renamed) {
  const auto rename = [&](Values& values) {
    for (Value& value : values) value = renamed[value] = function.new_value(function.type(value));
  };
  substitute(op.operands, renamed);
  for (Region& region : op.regions) {
    rename(region.arguments);
    for (Op& inner : region.ops) inner = clone(function, std::move(inner), renamed);
    substitute(region.yields, renamed);
  }
  rename(op.results);
  return op;
}

}  // namespace tegula::codegen

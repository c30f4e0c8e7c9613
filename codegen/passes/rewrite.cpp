#include "codegen/passes/rewrite.h"

namespace tegula::codegen {

using namespace ir;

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

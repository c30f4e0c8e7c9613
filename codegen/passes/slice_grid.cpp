#include "codegen/passes/slice_grid.h"

#include "codegen/passes/rewrite.h"

namespace tegula::codegen {

using namespace ir;

void slice_grid(Function& function) {
  Values added;
  for (const char* name : {"first_y", "first_z", "grid_y", "grid_z"}) {
    function.parameter_names.emplace_back(name);
    added.push_back(function.body.arguments.emplace_back(function.new_value({int32})));
  }
  Substitution whole;
  rewrite(function, [&](Builder& b, Op op) {
    const Op& kept = b.append(std::move(op));
    if ((kept.opcode != Opcode::program_id && kept.opcode != Opcode::num_programs) || kept.numbers[0] == 0) return;
    const Value in_slice = kept.result();
    const std::int64_t axis = kept.numbers[0];
    whole[in_slice] = kept.opcode == Opcode::num_programs
                          ? added[axis + 1]
                          : b.compute(Opcode::add, {b.make(Opcode::program_id, {}, {int32}, axis), added[axis - 1]});
  });
  substitute(function.body, whole);
}

}  // namespace tegula::codegen

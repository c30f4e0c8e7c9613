// `reduce` and `associative_scan`, whose function is traced on scalars into a region.
#include <tegula/language.h>

#include "dsl/language/rules.h"

namespace tegula::language::detail {

using ir::Opcode;
using ir::Value;

namespace {

/// While it lasts, calls count as made by whoever called the running language function.
class Callback {
 public:
  Callback() : location_(builder().location) { --Trace::current().calls; }
  Callback(const Callback&) = delete;
  Callback& operator=(const Callback&) = delete;
  ~Callback() {
    ++Trace::current().calls;
    builder().location = location_;
  }

 private:
  Location location_;
};

void check_body(std::string_view name, const ir::Region& body) {
  ir::walk(body, [&](const ir::Op& op) {
    const auto is_block = [](Value value) { return !type_of(value).is_scalar(); };
    const bool acts = op.category() == ir::Category::memory || op.opcode == Opcode::barrier ||
                      op.opcode == Opcode::return_ || op.opcode == Opcode::assume;
    if (acts || llvm::any_of(op.operands, is_block) || llvm::any_of(op.results, is_block)) {
      fail("{}: the function given to {} may only compute on scalars, but it has {} {}", op.location, name,
           acts ? "a" : "a block in a", op.opcode);
    }
  });
}

/// Moves questions about the grid to just before the operation, so that its function holds only arithmetic.
void hoist_grid_queries(ir::Region& region) {
  const auto asks = [](const ir::Op& op) {
    return op.opcode == Opcode::program_id || op.opcode == Opcode::num_programs;
  };
  for (ir::Op& op : region.ops) {
    if (asks(op)) builder().append(op);
    llvm::for_each(op.regions, hoist_grid_queries);
  }
  std::erase_if(region.ops, asks);
}

ir::Region trace_body(std::string_view name, ir::ArrayRef<Value> blocks, const Combine& combine) {
  Trace& trace = Trace::current();
  trace.variables.open(Variables::ScopeKind::function);
  ir::Values parameters;
  std::vector<Tensor> arguments;
  for (std::size_t i = 0; i < 2 * blocks.size(); ++i) {
    parameters.push_back(builder().function().new_value({type_of(blocks[i % blocks.size()]).dtype}));
    arguments.push_back(as_tensor(parameters.back()));
  }
  builder().open(parameters);
  const std::vector<Tensor> results = [&] {
    const Callback callback;
    return combine(arguments);
  }();
  trace.report_fault();

  if (results.size() != blocks.size()) {
    refuse("the function given to {} must give {} results, but gives {}", name, blocks.size(), results.size());
  }
  ir::Values yields;
  for (auto [result, parameter] : llvm::zip(results, parameters)) {
    yields.push_back(as_value(result));
    if (type_of(yields.back()) != type_of(parameter)) {
      refuse("the function given to {} takes {} but gives {}. Cast its result", name, type_of(parameter),
             type_of(yields.back()));
    }
  }
  for (const auto& [variable, note] : trace.variables.close()) {
    if (trace.variables[variable] != note.before) refuse("the function given to {} assigns to an outer Tensor", name);
  }
  ir::Region body = builder().close(yields);
  check_body(name, body);
  hoist_grid_queries(body);
  return body;
}

ir::Values common_blocks(std::string_view name, std::span<const Tensor> blocks) {
  ir::Values values;
  for (const Tensor& block : blocks) values.push_back(as_value(block));
  broadcast_together(name, values);
  return values;
}

/// Appends the operation, and gives its results in `final_shape`.
std::vector<Tensor> finish(ir::Op op, const ir::Numbers& shape, const ir::Numbers& final_shape) {
  ir::SmallVector<ir::Type> types;
  for (const Value block : op.operands) types.push_back({type_of(block).dtype, shape});
  const ir::Values results = builder().append(std::move(op), types).results;
  std::vector<Tensor> tensors;
  for (const Value result : results) tensors.push_back(as_tensor(tegula::reshape(result, final_shape)));
  return tensors;
}

}  // namespace

std::vector<Tensor> reduce(std::span<const Tensor> blocks, Axis axis, const Combine& combine,
                           const ReduceOptions& options, Location at) {
  const Call call(at);
  ir::Op op{Opcode::reduce, common_blocks("reduce", blocks)};
  const ir::Type type = type_of(op.operands[0]);
  ir::Numbers dropped;
  ir::Numbers kept(type.rank(), 1);
  if (axis.index) {
    op.numbers = {resolve_axis("reduce", *axis.index, type.rank())};
    dropped = kept = type.shape;
    dropped.erase(dropped.begin() + op.numbers[0]);
    kept[op.numbers[0]] = 1;
  } else {
    op.numbers = {0};
    for (Value& block : op.operands) block = tegula::reshape(block, {type.size()});
  }
  op.regions.push_back(trace_body("reduce", op.operands, combine));
  return finish(std::move(op), dropped, options.keep_dims ? kept : dropped);
}

std::vector<Tensor> scan(std::span<const Tensor> blocks, int axis, const Combine& combine, const ScanOptions& options,
                         Location at) {
  const Call call(at);
  ir::Op op{Opcode::scan, common_blocks("associative_scan", blocks)};
  const ir::Type type = type_of(op.operands[0]);
  op.numbers = {resolve_axis("associative_scan", axis, type.rank()), options.reverse};
  op.regions.push_back(trace_body("associative_scan", op.operands, combine));
  return finish(std::move(op), type.shape, type.shape);
}

}  // namespace tegula::language::detail

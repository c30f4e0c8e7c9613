// `reduce`, `associative_scan` and `map_elementwise`, whose function is traced on scalars into a region.
#include <llvm/ADT/DenseSet.h>
#include <tegula/language.h>

#include "dsl/language/packs.h"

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

constexpr std::string_view map_name = "map_elementwise";

/// Whether the function given to `name` may not hold it.
bool is_forbidden(std::string_view name, const ir::Op& op) {
  if (op.category() == ir::Category::control) return op.regions.empty() && op.opcode != Opcode::exit_unless;
  if (op.category() == ir::Category::memory || op.opcode == Opcode::print) return name != map_name;
  if (op.opcode == Opcode::each) return true;
  // A GPU scans by combining some pairs whose result it then drops.
  return op.opcode == Opcode::stop && name == "associative_scan";
}

void check_body(std::string_view name, const ir::Region& body) {
  ir::walk(body, [&](const ir::Op& op) {
    const auto is_block = [](Value value) { return !type_of(value).is_scalar(); };
    const std::string_view what = op.opcode == Opcode::stop      ? "device_assert"
                                  : op.opcode == Opcode::barrier ? "debug_barrier"
                                  : op.opcode == Opcode::each    ? map_name
                                                                 : to_string(op.opcode);
    const auto fail = [&](std::string_view fault) {
      throw Error(message_at(op.location, sformat("the function given to {} {} {}", name, fault, what)));
    };
    if (is_forbidden(name, op)) fail(name == map_name ? "cannot hold" : "may only compute on scalars, but it has a");
    if (llvm::any_of(op.operands, is_block) || llvm::any_of(op.results, is_block)) {
      fail(sformat("may only {} on scalars, but it has a block in a", name == map_name ? "work" : "compute"));
    }
  });
}

/// Drops the blocks that were made only to be asked for their type, as is done to find that of a literal.
void drop_unused_blocks(ir::Region& region, llvm::DenseSet<Value>& used) {
  used.insert(region.yields.begin(), region.yields.end());
  for (auto op = region.ops.end(); op != region.ops.begin();) {
    --op;
    const bool may_act =
        op->category() == ir::Category::memory || op->opcode == Opcode::assembly || !op->regions.empty();
    if (!may_act && op->results.size() == 1 && !type_of(op->result()).is_scalar() && !used.contains(op->result())) {
      op = region.ops.erase(op);
      continue;
    }
    used.insert(op->operands.begin(), op->operands.end());
    for (ir::Region& inner : llvm::reverse(op->regions)) drop_unused_blocks(inner, used);
  }
}

/// Moves questions about the grid to just before the operation, so that its function holds only arithmetic.
void hoist_grid_queries(ir::Region& region) {
  const auto asks = [](const ir::Op& op) {
    return op.opcode == Opcode::program_id || op.opcode == Opcode::num_programs || op.opcode == Opcode::smid;
  };
  for (ir::Op& op : region.ops) {
    if (asks(op)) builder().append(op);
    llvm::for_each(op.regions, hoist_grid_queries);
  }
  std::erase_if(region.ops, asks);
}

/// Traces the function on a scalar for each block.
ir::Region trace_body(std::string_view name, ir::ArrayRef<Value> blocks, const Combine& combine) {
  Trace& trace = Trace::current();
  trace.variables.open(Variables::ScopeKind::function);
  ir::Values parameters;
  std::vector<Tensor> arguments;
  for (const Value block : blocks) {
    parameters.push_back(builder().function().new_value({type_of(block).dtype}));
    arguments.push_back(as_tensor(parameters.back()));
  }
  const std::size_t outside = builder().outermost().ops.size();
  builder().open(parameters);
  const std::vector<Tensor> results = [&] {
    const Callback callback;
    return combine(arguments);
  }();
  trace.report_fault();
  if (const std::vector<ir::Op>& hoisted = builder().outermost().ops; hoisted.size() > outside) {
    throw Error(
        message_at(hoisted.back().location,
                   sformat("scratch belongs to the program, so ask for it outside the function given to {}", name)));
  }

  ir::Values yields;
  for (const Tensor& result : results) yields.push_back(as_value(result));
  for (const auto& [variable, note] : trace.variables.close()) {
    if (trace.variables[variable] != note.before) refuse("the function given to {} assigns to an outer Tensor", name);
  }
  return builder().close(yields);
}

/// Refuses what a function of scalars may not do.
ir::Region checked(std::string_view name, ir::Region body) {
  llvm::DenseSet<Value> used;
  drop_unused_blocks(body, used);
  check_body(name, body);
  hoist_grid_queries(body);
  return body;
}

ir::Region trace_combiner(std::string_view name, const ir::Values& blocks, const Combine& combine) {
  ir::Values both_sides = blocks;
  both_sides.append(blocks);
  ir::Region body = trace_body(name, both_sides, combine);
  if (body.yields.size() != blocks.size()) {
    refuse("the function given to {} must give {} results, but gives {}", name, blocks.size(), body.yields.size());
  }
  for (auto [yield, parameter] : llvm::zip(body.yields, body.arguments)) {
    if (type_of(yield) == type_of(parameter)) continue;
    refuse("the function given to {} takes {} but gives {}. Cast its result", name, type_of(parameter), type_of(yield));
  }
  return checked(name, std::move(body));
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
  for (const Value yield : op.regions[0].yields) types.push_back({type_of(yield).dtype, shape});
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
  op.regions.push_back(trace_combiner("reduce", op.operands, combine));
  return finish(std::move(op), dropped, options.keep_dims ? kept : dropped);
}

std::vector<Tensor> scan(std::span<const Tensor> blocks, int axis, const Combine& combine, const ScanOptions& options,
                         Location at) {
  const Call call(at);
  ir::Op op{Opcode::scan, common_blocks("associative_scan", blocks)};
  const ir::Type type = type_of(op.operands[0]);
  op.numbers = {resolve_axis("associative_scan", axis, type.rank()), options.reverse};
  op.regions.push_back(trace_combiner("associative_scan", op.operands, combine));
  return finish(std::move(op), type.shape, type.shape);
}

std::vector<Tensor> map(std::span<const Tensor> blocks, const Combine& function, int pack, Location at) {
  constexpr std::string_view name = map_name;
  const Call call(at);
  if (blocks.empty()) refuse("{} needs at least one block", name);
  const Packs packs(name, blocks, pack);
  ir::Op op{Opcode::each, common_blocks(name, packs.parts())};
  op.regions.push_back(checked(name, trace_body(name, op.operands, function)));

  const ir::Values& yields = op.regions[0].yields;
  // Outside debug mode, a function that only asserts is empty.
  if (yields.empty() && !ir::contains(op.regions[0], [](const ir::Op& inner) { return !inner.is_pure(); })) return {};
  if (yields.size() % pack != 0) {
    refuse("the function given to {} must give {} scalars for each result, but gives {} in all", name, pack,
           yields.size());
  }
  for (std::size_t i = 0; i < yields.size(); ++i) {
    const ir::Type wanted{type_of(yields[i - i % pack]).dtype};
    if (type_of(yields[i]) != wanted)
      refuse("the function given to {} gives {} where {} is due", name, type_of(yields[i]), wanted);
  }
  return packs.blocks_from(finish(std::move(op), packs.part_shape(), packs.part_shape()));
}

}  // namespace tegula::language::detail

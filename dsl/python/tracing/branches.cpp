// Run-time branches, and returns from within them.
//
// Each arm is traced into a region of its own, and what then differs between the two becomes a result of the branch.
// Whether a helper has returned is one more such value. If it is known only at run time, the rest of the helper is
// traced as the `else` of a further branch on it.
#include "dsl/python/tracing/operands.h"
#include "dsl/python/tracing/tracing.h"

namespace tegula::python {
namespace {

/// The state at the end of an arm.
struct Path {
  Names locals{};
  Value has_returned = false;
  Value result{};
  ir::Region region{};
  /// The values from this one on are made in the region.
  ir::Value first_value = UINT32_MAX;

  bool is_over() const { return has_returned.is_same(true) || always_returns(region); }
};

ir::Value open_region() {
  const Call call(builder().location);  // which checks the limits
  builder().open();
  return static_cast<ir::Value>(builder().function().types.size());
}

class Join {
 public:
  Join(const Value& condition, Path taken, Path other) : paths_{std::move(taken), std::move(other)} {
    op_.operands = {as_value(to_condition(condition))};
  }

  Path finish() {
    const auto& [a, b] = paths_;
    Path joint{merge_locals(), *merge(a.has_returned, b.has_returned), merge_results()};
    for (Path& path : paths_) op_.regions.push_back(std::move(path.region));
    builder().append(std::move(op_));
    return joint;
  }

 private:
  Value add_result(std::array<ir::Value, 2> values) {
    for (auto [path, value] : llvm::zip(paths_, values)) {
      if (!always_returns(path.region)) path.region.yields.push_back(value);
    }
    return from_ir(op_.results.emplace_back(builder().function().new_value(type_of(values[0]))));
  }

  /// Gives nothing if the two differ in type.
  std::optional<Value> merge(const Value& a, const Value& b) {
    const Step step;
    if (a.is_same(b) || a.is_unknown()) return a;
    if (b.is_unknown()) return b;
    const auto* tuple = a.as<Sequence>();
    if (tuple && b.is<Sequence>() && tuple->items.size() == b.as<Sequence>()->items.size()) {
      Values items;
      for (auto [x, y] : llvm::zip(tuple->items, b.as<Sequence>()->items)) {
        const std::optional<Value> item = merge(x, y);
        if (!item) return std::nullopt;
        items.push_back(*item);
      }
      return make_sequence(tuple->kind, std::move(items), tuple->type);
    }
    const auto is_scalar_or_block = [](const Value& value) { return value.is<RunTime>() || value.is_number(); };
    if (!is_scalar_or_block(a) || !is_scalar_or_block(b)) return equal(a, b) ? std::optional(a) : std::nullopt;
    const std::array values{to_ir(a), to_ir(b)};
    return type_of(values[0]) == type_of(values[1]) ? std::optional(add_result(values)) : std::nullopt;
  }

  /// A value that matters on one side only. The other gives zeros in its place.
  Value lift(const Value& whole, int side) {
    return map_run_time(whole, [&](const Value& value) {
      if (to_ir(value) < paths_[side].first_value) return value;
      std::array<ir::Value, 2> values{};
      values[side] = to_ir(value);
      values[1 - side] = as_value(tl::zeros_like(to_tensor(value)));
      return add_result(values);
    });
  }

  Names merge_locals() {
    Names locals;
    for (const int side : {0, 1}) {
      if (paths_[side].is_over()) continue;
      const Path& opposite = paths_[1 - side];
      for (const auto& [name, value] : paths_[side].locals) {
        if (locals.find(name)) continue;
        locals.set(name, opposite.is_over() ? lift(value, side) : merge_local(name));
      }
    }
    return locals;
  }

  Value merge_local(const std::string& name) {
    const Value* a = paths_[0].locals.find(name);
    const Value* b = paths_[1].locals.find(name);
    const int line = builder().location.line;
    if (!a || !b) return set_in_one_arm(name, line);
    if (std::optional<Value> merged = merge(*a, *b)) return *merged;
    return make_missing(
        sformat("{} is {} after one arm of the `if` on line {} and {} after the other. Give it the same dtype and "
                "shape in both",
                name, *a, line, *b));
  }

  Value merge_results() {
    const auto& [a, b] = paths_;
    if (a.has_returned.is_same(false)) return lift(b.result, 1);
    if (b.has_returned.is_same(false)) return lift(a.result, 0);
    if (std::optional<Value> merged = merge(a.result, b.result)) return *merged;
    refuse("the result is {} on one path and {} on another. Give it the same dtype and shape on both", a.result,
           b.result);
  }

  std::array<Path, 2> paths_;
  ir::Op op_{ir::Opcode::if_};
};

/// The state as a block ends, once the regions that its early returns opened are closed.
Path close_block(Flow flow, std::size_t early_returns_before, Names locals) {
  Frame& here = frame();
  check_stays_inside(flow);
  Path path{std::move(locals)};
  if (flow == Flow::return_ && !here.is_kernel) path = {{}, true, here.result};
  for (; here.early_returns.size() > early_returns_before; here.early_returns.pop_back()) {
    const EarlyReturn& early = here.early_returns.back();
    path.region = builder().close();
    path.first_value = early.first_value;
    path = Join(early.condition, {{}, true, early.result}, std::move(path)).finish();
  }
  return path;
}

Path trace_arm(const Node& block, const Names& locals) {
  Frame& here = frame();
  const std::size_t early_returns = here.early_returns.size();
  charge(locals.size());
  here.scope->names = locals;
  const ir::Value first_value = open_region();
  ++here.open_branches;
  const Flow flow = execute(block);
  --here.open_branches;
  Path path = close_block(flow, early_returns, here.scope->names);
  path.region = builder().close();
  path.first_value = first_value;
  return path;
}

}  // namespace

Value trace_helper(const Node& body) { return close_block(execute(body), 0, {}).result; }

Value set_in_one_arm(std::string_view name, int line) {
  return make_missing(
      sformat("{} is set in only one arm of the `if` on line {}. Give it a value before that", name, line));
}

Flow trace_if(const Value& condition, const Node& statement) {
  Frame& here = frame();
  if (!here.is_jit()) give_up("only a @triton.jit function can branch on a run-time value");
  const Names before = here.scope->names;
  Path taken = trace_arm(statement[1], before);
  Path other = trace_arm(statement[2], before);
  const bool is_over = taken.is_over() && other.is_over();
  const Step step(statement[0]);
  Path joint = Join(condition, std::move(taken), std::move(other)).finish();
  here.scope->names = std::move(joint.locals);
  here.result = joint.result;
  if (joint.has_returned.is<RunTime>()) here.early_returns.push_back({joint.has_returned, joint.result, open_region()});
  return is_over ? Flow::return_ : Flow::onward;
}

Value trace_conditional(const Value& condition, const Node& expression) {
  const auto trace_side = [&](const Node& side) {
    point_here();
    const ir::Value first_value = open_region();
    const Value result = materialize(evaluate(side));
    return Path{{}, true, result, builder().close(), first_value};
  };
  Path taken = trace_side(expression[1]);
  return Join(condition, std::move(taken), trace_side(expression[2])).finish().result;
}

void check_may_return() {
  if (!frame().is_kernel && frame().open_loops > 0) give_up("a helper cannot return from within a run-time loop");
}

Value trace_return(const Value& result) {
  const Frame& here = frame();
  point_here();
  check_may_return();
  if (here.is_kernel && here.open_branches + here.open_loops > 0) tl::return_();
  return materialize(result);
}

}  // namespace tegula::python

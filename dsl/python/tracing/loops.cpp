// Run-time loops. Each run-time value in a name that the body assigns becomes a variable of the language.
#include "dsl/python/evaluator/touches.h"
#include "dsl/python/tracing/operands.h"
#include "dsl/python/tracing/tracing.h"

namespace tegula::python {
namespace {

/// Whether they have the same constants, and run-time values of the same types in the same places.
bool is_alike(const Value& a, const Value& b) {
  const Step step;
  if (a.is<RunTime>() && b.is<RunTime>()) return type_of(to_ir(a)) == type_of(to_ir(b));
  if (a.is_unknown() || b.is_unknown()) return false;
  if (!a.is<Sequence>() || !b.is<Sequence>()) return equal(a, b);
  return std::ranges::equal(a.as<Sequence>()->items, b.as<Sequence>()->items, is_alike);
}

class Carried {
 public:
  explicit Carried(const Node& loop) : touches_(loop), locals_(frame().scope->names), outside_(locals_) {
    check_has_no_else(loop);
    charge(locals_.size());
    const Touches::NameSet own = loop.kind == Syntax::for_ ? Touches::of_target(loop[0]) : Touches::NameSet();
    for (const auto& [name, value] : locals_) {
      if (!touches_.bound.contains(name) || own.contains(name) || value.is_unknown()) continue;
      names_.push_back({name, value, variables_.size()});
      map_run_time(value, [&](const Value& leaf) { return variables_.emplace_back(to_tensor(leaf)), leaf; });
    }
  }

  /// Gives the names what the variables hold.
  void read() {
    for (const Name& name : names_) {
      std::size_t next = name.first_variable;
      locals_.set(name.text, map_run_time(name.before, [&](const Value&) { return from_tensor(variables_[next++]); }));
    }
  }

  void trace_body(const Node& body) {
    ++frame().open_loops;
    const Flow flow = execute(body);
    --frame().open_loops;
    check_stays_inside(flow);
    point_here();
    if (flow == Flow::return_) {
      locals_ = outside_;  // every path ends the program, so the body leaves no names
    } else {
      std::erase_if(names_, [&](const Name& name) { return !write(name); });
    }
  }

  void finish() {
    for (const std::string_view name : touches_.bound) {
      if (!locals_.find(name) || (locals_.find(name)->is_unknown())) continue;
      locals_.set(name, set_in_loop(name, builder().location.line));
    }
    read();
  }

 private:
  struct Name {
    std::string text;
    Value before;
    std::size_t first_variable;
  };

  /// Gives the variables what the name holds. An inner loop's counter is not carried.
  bool write(const Name& name) {
    const Value* after = locals_.find(name.text);
    if (!is_alike(name.before, *after)) {
      if (touches_.counters.contains(name.text)) return false;
      if (after->is_unknown()) refuse("{}", after->as<Object>()->unknown);
      refuse(
          "{} is {} before this loop but {} at the end of its body. A name that a loop changes must be a run-time "
          "value, and keep its dtype and shape",
          name.text, name.before, *after);
    }
    std::size_t next = name.first_variable;
    map_run_time(*after, [&](const Value& leaf) { return variables_[next++] = to_tensor(leaf), leaf; });
    return true;
  }

  Touches touches_;
  Names& locals_;
  Names outside_;
  std::vector<Name> names_;
  std::deque<Tensor> variables_;
};

}  // namespace

void check_has_no_else(const Node& loop) {
  if (!loop.children.back().children.empty()) give_up("a run-time loop cannot have an `else`");
}

Value set_in_loop(std::string_view name, int line) {
  return make_missing(sformat(
      "{} exists only inside the loop on line {}. Give another name a value before the loop, and assign to that", name,
      line));
}

Flow trace_for(const Value& range, const Node& statement) {
  const Step step(statement[1]);
  Given given(range.as<Instance>()->attributes);
  Carried carried(statement);
  point_here();
  tl::RangeOptions options{.loop_unroll_factor = given.integer("loop_unroll_factor")};
  if (given.has("num_stages")) options.num_stages = given.integer("num_stages");
  for (const Tensor& counter : tl::range(given["start"], given["stop"], given["step"], options)) {
    carried.read();
    assign(statement[0], from_tensor(counter));
    carried.trace_body(statement[2]);
  }
  carried.finish();
  return Flow::onward;
}

Flow trace_while(const Node& statement) {
  const Step step(statement[0]);
  Carried carried(statement);
  point_here();
  for (tl::detail::Loop loop; loop.next();) {
    carried.read();
    loop.test(to_condition(evaluate(statement[0])));
    carried.trace_body(statement[1]);
  }
  carried.finish();
  return Flow::onward;
}

}  // namespace tegula::python

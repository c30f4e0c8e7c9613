// Branches and loops. As each closes, the outer variables that it changed become its results (see variables.h).
#include <tegula/language.h>

#include "dsl/language/rules.h"

namespace tegula::language {

using ir::Opcode;
using ir::Value;

namespace {

Value condition_of(std::string_view name, const Operand& condition) {
  if (type_of(condition).size() != 1) {
    refuse("the condition of {} must be a scalar, but is {}. Reduce it, or use tl::where", name, type_of(condition));
  }
  return convert(tegula::reshape(as_value(condition), {}), int1);
}

void open_region(ir::Op op, ir::Values arguments = {}) {
  Trace& trace = Trace::current();
  op.location = builder().location;
  trace.variables.open(op.is_loop() ? Variables::ScopeKind::loop : Variables::ScopeKind::branch);
  trace.regions.push_back({std::move(op)});
  builder().open(std::move(arguments));
}

/// Ends the innermost region's body, which becomes the last region of its operation.
OpenRegion close_region() {
  Trace& trace = Trace::current();
  OpenRegion closed = std::move(trace.regions.back());
  trace.regions.pop_back();
  closed.op.regions.push_back(builder().close());
  return closed;
}

void note_midway() {
  Trace& trace = Trace::current();
  for (const auto& [variable, note] : trace.variables.notes()) {
    trace.regions.back().midway[variable] = trace.variables[variable];
  }
}

Content midway(const OpenRegion& region, Variable variable, const Variables::Note& note) {
  const auto found = region.midway.find(variable);
  return found == region.midway.end() ? note.at_start : found->second;
}

Content new_result(ir::Op& op, Value like) {
  return Content::of(op.results.emplace_back(builder().function().new_value(type_of(like))));
}

/// What a variable holds after a branch, given what it holds at the end of each arm. An arm that returns has no say.
Content join_arms(ir::Op& op, const std::array<Content, 2>& ends) {
  if (ends[0] == ends[1]) return ends[0];
  ir::Values arriving;
  for (auto [arm, end] : llvm::zip(op.regions, ends)) {
    if (always_returns(arm)) continue;
    if (!end.has_value()) return {Content::State::partly_set};
    arriving.push_back(end.value);
  }
  if (type_of(arriving.front()) != type_of(arriving.back())) {
    refuse(
        "a Tensor is {} after one arm of this TL_IF and {} after the other. Give it the same dtype and shape in both",
        type_of(arriving.front()), type_of(arriving.back()));
  }
  for (auto [arm, end] : llvm::zip(op.regions, ends)) {
    if (!always_returns(arm)) arm.yields.push_back(end.value);
  }
  return new_result(op, arriving.front());
}

void close_branch() {
  Variables& variables = Trace::current().variables;
  OpenRegion branch = close_region();
  const bool ends_program = llvm::all_of(branch.op.regions, ir::always_returns);
  for (const auto& [variable, note] : variables.close()) {
    Content& content = variables[variable];
    content = ends_program ? note.before : join_arms(branch.op, {midway(branch, variable, note), content});
  }
  builder().append(std::move(branch.op));
}

void check_carried(Value first, Content next) {
  if (!next.has_value()) refuse("a Tensor that has a value before this loop is left without one by its body");
  if (type_of(first) == type_of(next.value)) return;
  refuse(
      "a Tensor is {} before this loop but {} at the end of its body. A carried variable keeps its dtype and shape, "
      "so start it as {}",
      type_of(first), type_of(next.value), type_of(next.value));
}

void close_loop() {
  Variables& variables = Trace::current().variables;
  OpenRegion loop = close_region();
  ir::Region& body = loop.op.regions[0];
  const auto exit = llvm::find_if(body.ops, [](const ir::Op& op) { return op.opcode == Opcode::exit_unless; });
  ir::Substitution unchanged;
  for (const auto& [variable, note] : variables.close()) {
    Content& content = variables[variable];
    const Content last = midway(loop, variable, note);
    if (content == note.at_start && last == note.at_start) {
      if (content.has_value()) unchanged[content.value] = note.before.value;
      content = note.before;
    } else if (note.before.state == Content::State::none) {
      refuse(
          "a Tensor is None before this loop and is assigned inside it. "
          "Start it with a value of the type that it gets");
    } else if (!note.before.has_value()) {
      content = {Content::State::partly_set};
    } else {
      check_carried(note.before.value, content);
      check_carried(note.before.value, last);
      loop.op.operands.push_back(note.before.value);
      body.arguments.push_back(note.at_start.value);
      body.yields.push_back(content.value);
      if (exit != body.ops.end()) exit->operands.push_back(last.value);
      content = new_result(loop.op, content.value);
    }
  }
  ir::substitute(body, unchanged);
  builder().append(std::move(loop.op));
}

}  // namespace

detail::Region::~Region() {
  if (!open_) return;
  Trace::current().note_fault(location_,
                              "a native `break` or `return` left this traced loop or branch. Put the condition in a "
                              "TL_WHILE, end the program with tl::return_(), or assign a result in each arm");
}

detail::Branch::Branch(const Operand& condition) : Region(condition.location()), traced_(!condition.is_literal()) {
  const Call call(location_);
  if (traced_) {
    open_region({Opcode::if_, {condition_of("TL_IF", condition)}});
  } else {
    taken_ = !condition.is_none() && condition.literal() != 0;
  }
}

bool detail::Branch::next() {
  const Call call(location_);
  ++passes_;
  open_ = passes_ <= (traced_ ? 2 : 1);
  if (traced_ && passes_ == 2) {
    Trace& trace = Trace::current();
    note_midway();
    trace.variables.restart();
    trace.regions.back().op.regions.push_back(builder().close());
    builder().open();
    taken_ = false;
  }
  if (passes_ == 3) close_branch();
  return open_;
}

bool detail::Loop::next() {
  const Call call(location_);
  open_ = ++passes_ == 1;
  open_ ? open_region({Opcode::loop}) : close_loop();
  return open_;
}

bool detail::Loop::test(const Operand& condition) {
  const Call call(location_);
  builder().append({Opcode::exit_unless, {condition_of("TL_WHILE", condition)}});
  note_midway();
  return true;
}

detail::Range::Iterator::Iterator(const Range& range) : Region(range.location) {
  const Call call(location_);
  ir::Op op{Opcode::for_, {as_value(range.start), as_value(range.stop), as_value(range.step)}};
  op.numbers = ir::LoopHints{range.unroll_factor, range.stages}.numbers();
  const Value counter = builder().function().new_value(type_of(op.operands[0]));
  open_region(std::move(op), {counter});
  open_ = true;
}

Tensor detail::Range::Iterator::operator*() const {
  const Call call(location_);
  return as_tensor(builder().region().arguments[0]);
}

void detail::Range::Iterator::operator++() {
  const Call call(location_);
  open_ = false;
  close_loop();
}

detail::Range range(const Operand& start, const Operand& stop, const Operand& step, const RangeOptions& options) {
  const Call call(start);
  Tensor widest = 0;
  for (const Operand* bound : {&start, &stop, &step}) {
    const ir::Type type = type_of(*bound);
    if (!type.is_scalar() || !type.dtype.is_int()) refuse("range takes scalar integers, but got {}", type);
    widest = zeros({}, promote("range", widest, bound->tensor()));
  }
  if (step.is_literal() && step.literal() == 0) refuse("range: the step is zero");
  if (options.loop_unroll_factor < 0) refuse("range: loop_unroll_factor is {}", options.loop_unroll_factor);
  if (options.num_stages.value_or(0) < 0) refuse("range: num_stages is {}", *options.num_stages);
  const int stages = options.num_stages ? std::max(*options.num_stages, 1) : 0;
  const DType counter = widest.dtype();
  return {cast(start, counter),
          cast(stop, counter),
          cast(step, counter == int32 ? int32 : int64),
          options.loop_unroll_factor,
          stages,
          builder().location};
}

detail::Range range(const Operand& stop) { return range({0, stop.location()}, stop); }

void return_(Location at) {
  const Call call(at);
  builder().append({Opcode::return_});
}

}  // namespace tegula::language

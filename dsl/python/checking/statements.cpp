#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "dsl/python/checking/specimens.h"
#include "dsl/python/checking/walk.h"
#include "dsl/python/evaluator/touches.h"
#include "dsl/python/tracing/tracing.h"

namespace tegula::python {
namespace {

Value stored(const Value& value) { return frame().is_jit() ? as_assigned(value) : value; }

bool is_run_time_range(const Value& iterable) {
  if (sketch_of(iterable)) return sketch_of(iterable) == Sketch::range;
  return is_instance(iterable, evaluator().builtin("range"));
}

/// What covers each item.
Value any_item(const Value& iterable) {
  if (sketch_of(iterable)) return derived_from({iterable});
  return iterable.is<Sequence>() ? derived_from(items_of(iterable)) : sketch(Sketch::anything);
}

/// Lets the names that a statement binds hold whatever it may give them.
void widen(const Node& statement) {
  Names& variables = frame().scope->names;
  for (const std::string_view name : Touches(statement).bound) {
    const Value* before = variables.find(name);
    if (!before || sketch_of(*before) != Sketch::tensor) variables.set(name, sketch(Sketch::anything));
  }
}

}  // namespace

Flow Walk::statement(const Node& node) {
  const Step step(node);
  switch (node.kind) {
    case Syntax::block:
      for (const Node& inner : node.children) {
        if (const Flow flow = statement(inner); flow != Flow::onward) return flow;
      }
      return Flow::onward;
    case Syntax::if_: return branch(node);
    case Syntax::for_:
    case Syntax::while_: return loop(node);
    case Syntax::break_:
    case Syntax::continue_:
    case Syntax::return_:
    case Syntax::raise: return leave(node);
    case Syntax::try_:
    case Syntax::with:
    case Syntax::match:
      if (frame().is_jit()) return execute(node);
      // Host code may catch what goes wrong in there.
      widen(node);
      here_.is_certain = false;
      if (may_leave(node)) here_.result = sketch(Sketch::anything);
      return Flow::onward;
    default: return simple_statement(node);
  }
}

Flow Walk::simple_statement(const Node& node) {
  switch (node.kind) {
    case Syntax::expression:
      if (frame().is_strict) expression(node[0]);
      if (frame().is_jit() && node[0].kind == Syntax::call && node[0][0].text == "advance" &&
          object(node[0][0]).is<Function>())
        refuse_unused_block_pointer();
      break;
    case Syntax::assert_:
      if (frame().is_strict) expression(node[0]);
      if (frame().is_jit()) expression(node[1]);
      break;
    case Syntax::assign: {
      const Value value = stored(expression(node[0]));
      for (const Node& target : llvm::drop_begin(node.children)) bind(target, value);
      break;
    }
    case Syntax::annotated:
      if (node[2].is_absent()) break;
      bind(node[0], is_constexpr(node[1]) ? expression(node[2]) : stored(expression(node[2])));
      break;
    case Syntax::augmented: bind(node[0], stored(operation(node))); break;
    case Syntax::global:
    case Syntax::nonlocal:
    case Syntax::del: break;
    default: execute(node);
  }
  return Flow::onward;
}

void Walk::bind(const Node& target, const Value& value) {
  if (target.kind == Syntax::name) return frame().scope->names.set(target.text, value);
  if (target.kind != Syntax::tuple && target.kind != Syntax::list) {
    if (frame().is_jit()) assign(target, value);
    return;
  }
  check_has_items(value);
  const auto* tuple = value.as<Sequence>();
  const bool is_plain = tuple && !has_any(target, {Syntax::starred});
  if (is_plain && tuple->items.size() < target.children.size() && here_.is_certain) assign(target, value);
  for (std::size_t i = 0; i < target.children.size(); ++i) {
    const Node& part = target[i].kind == Syntax::starred ? target[i][0] : target[i];
    bind(part, is_plain && i < tuple->items.size() ? tuple->items[i] : any_item(value));
  }
}

Walk::Arm Walk::arm(const Node& block, const Names& before) {
  charge(before.size());
  frame().scope->names = before;
  const Flow flow = statement(block);
  return {flow, frame().scope->names};
}

Flow Walk::branch(const Node& node) {
  const Value condition = expression(node[0]);
  if (!sketch_of(condition)) return statement(node[truth(condition) ? 1 : 2]);

  const bool is_traced = frame().is_jit() && sketch_of(condition) == Sketch::tensor;
  const bool was_certain = std::exchange(here_.is_certain, here_.is_certain && is_traced);
  const llvm::SaveAndRestore<bool> region(here_.is_in_region, here_.is_in_region || is_traced);
  Names& variables = frame().scope->names;
  const Names before = variables;
  const Arm taken = arm(node[1], before);
  const Arm other = arm(node[2], before);
  here_.is_certain = was_certain && !may_leave(node);

  if (taken.flow != Flow::onward) return other.flow == Flow::return_ ? taken.flow : other.flow;
  variables = taken.variables;
  if (other.flow != Flow::onward) return Flow::onward;
  for (const std::string_view name : Touches(node).bound) {
    const Value* a = taken.variables.find(name);
    const Value* b = other.variables.find(name);
    if (a && b) {
      variables.set(name, either(*a, *b));
    } else if (a || b) {
      variables.set(name, is_traced ? set_in_one_arm(name, frame().source.line_of(node.begin)) : *(a ? a : b));
    }
  }
  return Flow::onward;
}

Flow Walk::loop(const Node& node) {
  const bool is_for = node.kind == Syntax::for_;
  const Value iterable = is_for ? expression(node[1]) : Value();
  const bool is_traced = frame().is_jit() && (!is_for || is_run_time_range(iterable));
  check_has_items(iterable);
  if (is_traced) check_has_no_else(node);
  if (is_for && !is_traced) {
    const auto list = [&] { return make_tuple(items_of(iterable)); };
    const Value items = here_.is_certain ? fold({iterable}, list) : attempt(list);
    if (!items.is_unknown() && !truth(items)) return statement(node[3]);
  }
  Names& variables = frame().scope->names;
  charge(variables.size() / 2);
  const Names before = variables;
  // In a loop that is unrolled, a name may come from an earlier round.
  if (!is_traced) widen(node);
  if (is_for) bind(node[0], is_traced ? sketch(Sketch::tensor) : any_item(iterable));
  if (!is_for) expression(node[0]);

  const bool was_certain = std::exchange(here_.is_certain, here_.is_certain && is_traced);
  {
    const llvm::SaveAndRestore<bool> region(here_.is_in_region, is_traced);
    const llvm::SaveAndRestore<int> loops(frame().open_loops, frame().open_loops + is_traced);
    statement(node[node.children.size() - 2]);
  }
  for (const std::string_view name : Touches(node).bound) {
    const Value* old = before.find(name);
    const Value* now = variables.find(name);
    if (now && old) variables.set(name, either(*old, *now));
    if (now && !old && is_traced) variables.set(name, set_in_loop(name, frame().source.line_of(node.begin)));
  }
  statement(node.children.back());
  here_.is_certain = was_certain && !may_leave(node);
  return Flow::onward;
}

Flow Walk::leave(const Node& node) {
  if (node.kind == Syntax::raise) {
    if (here_.is_certain && !frame().module.is_stand_in) give_up("this is raised whatever the arguments are");
    return Flow::return_;
  }
  if (node.kind != Syntax::return_) {
    if (here_.is_in_region) check_stays_inside(Flow::break_);
    return Flow::break_;
  }
  if (frame().is_jit()) check_may_return();
  const Value result = stored(expression(node[0]));
  here_.result = either(here_.result.value_or(result), result);
  return Flow::return_;
}

}  // namespace tegula::python

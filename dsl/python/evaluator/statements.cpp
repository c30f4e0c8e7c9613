#include <llvm/ADT/STLExtras.h>

#include "dsl/python/evaluator/evaluator.h"
#include "dsl/python/evaluator/operators.h"
#include "dsl/python/evaluator/syntax_walk.h"
#include "dsl/python/evaluator/touches.h"
#include "dsl/python/tracing/tracing.h"

namespace tegula::python {
namespace {

/// In Triton code a number becomes a run-time scalar as it is assigned.
Value stored(const Value& value) { return frame().is_jit() ? materialize(value) : value; }

void execute_expression(const Node& node) {
  const Value unused = evaluate(node[0]);
  if (frame().is_jit() && node[0].kind == Syntax::call && is_block_pointer(unused)) refuse_unused_block_pointer();
}

void execute_assign(const Node& node) {
  const Value value = stored(evaluate_if_possible(node[0]));
  for (const Node& target : llvm::drop_begin(node.children)) assign(target, value);
}

void execute_annotated(const Node& node) {
  if (frame().kind == Frame::Kind::class_ && node[0].kind == Syntax::name) {
    Names& members = frame().scope->names;
    if (!members.find("__annotations__")) members.set("__annotations__", std::make_shared<Dict>());
    set_item(*members.find("__annotations__"), node[0].text, std::string(frame().source.text_of(node[1])));
  }
  if (node[2].is_absent()) return;
  const Value value = evaluate_if_possible(node[2]);
  assign(node[0], frame().is_jit() && is_constexpr(node[1]) ? value : stored(value));
}

void execute_augmented(const Node& node) {
  const Value old = evaluate(node[0]);
  const Value operand = evaluate(node[1]);
  const char* in_place = node.text == "+" ? "__iadd__" : node.text == "|" ? "__ior__" : nullptr;
  if (in_place && old.is<Object>() && !frame().is_jit() && call_special(old, in_place, {operand})) return;
  assign(node[0], stored(binary(node.text, old, operand)));
}

void execute_delete(const Node& target) {
  if (target.kind == Syntax::subscript) return delete_item(evaluate(target[0]), evaluate(target[1]));
  if (target.kind == Syntax::name || target.kind == Syntax::attribute) {
    return assign(target, make_unknown(message_here("this deletes it")));
  }
  std::ranges::for_each(target.children, execute_delete);
}

void execute_assert(const Node& node) {
  if (frame().is_jit())
    return trace_assert(evaluate(node[0]), node[1].is_absent() ? "" : format_value(evaluate(node[1])));
  if (!truth(evaluate(node[0]))) raise_error("AssertionError", "this assertion fails");
}

[[noreturn]] void execute_raise(const Node& node) {
  if (node[0].is_absent() && std::current_exception()) throw;
  Value exception = evaluate_if_possible(node[0]);
  if (exception.is<Class>()) exception = call(exception);
  const Value what = attempt([&] {
    const std::string message = format_value(exception);
    if (frame().module.is_stand_in) return message;
    return sformat("this raises {}: {}", class_of(exception).as<Class>()->name, message);
  });
  throw Raised(message_here(what.is_unknown() ? "this raises an exception" : to_text(what)), exception);
}

Flow execute_block(const Node& node) {
  for (const Node& statement : node.children) {
    if (const Flow flow = execute(statement); flow != Flow::onward) return flow;
  }
  return Flow::onward;
}

bool defines_kernel(const Node& node) {
  if (node.kind != Syntax::function) return std::ranges::any_of(node.children, defines_kernel);
  return says_jit(node[0]);
}

/// A module's `if` that guards kernels, with a condition that cannot be evaluated. Whoever uses a name that only its
/// body binds must be on the path that has it.
void execute_guard(const Node& node, const std::string& why) {
  Module& module = frame().module;
  Touches::NameSet own = Touches(node[1]).bound;
  const Touches otherwise(node[2]);
  std::erase_if(own, [&](std::string_view name) { return otherwise.bound.contains(name) || module.find_global(name); });
  execute(node[1]);
  Names kept;
  for (const std::string_view name : own) {
    if (const std::optional<Value> value = module.find_global(name)) kept.set(name, *value);
  }
  forget(node, why);
  for (const auto& [name, value] : kept) write_name(name, value);
}

Flow execute_if(const Node& node) {
  const bool is_guard = frame().kind == Frame::Kind::module && defines_kernel(node[1]);
  const Value condition = is_guard ? evaluate_if_possible(node[0]) : evaluate(node[0]);
  if (condition.is_unknown()) return execute_guard(node, condition.as<Object>()->unknown), Flow::onward;
  return condition.is<RunTime>() ? trace_if(condition, node) : execute(node[truth(condition) ? 1 : 2]);
}

/// Runs a loop's body while `next` says so, and then its `else`.
Flow repeat(const Node& loop, const std::function<bool()>& next) {
  while (next()) {
    const Flow flow = execute(loop[loop.children.size() - 2]);
    if (flow == Flow::return_) return flow;
    if (flow == Flow::break_) return Flow::onward;
  }
  return execute(loop.children.back());
}

Flow execute_for(const Node& node) {
  const Value iterable = evaluate(node[1]);
  if (frame().is_jit() && is_instance(iterable, evaluator().builtin("range"))) return trace_for(iterable, node);
  const Step step(node[1]);
  // A list may grow as the loop runs.
  const Value items = iterable.is<Sequence>() ? iterable : make_tuple(items_of(iterable));
  std::size_t place = 0;
  return repeat(node, [&] {
    const Values& all = known(items).as<Sequence>()->items;
    return place < all.size() && (assign(node[0], Value(all[place++])), true);
  });
}

Flow execute_while(const Node& node) {
  return frame().is_jit() ? trace_while(node) : repeat(node, [&] { return truth(evaluate(node[0])); });
}

Flow execute_return(const Node& node) {
  const Value result = evaluate(node[0]);
  frame().result = frame().is_jit() ? trace_return(result) : result;
  return Flow::return_;
}

void execute_simple(const Node& node) {
  switch (node.kind) {
    case Syntax::pass: return;
    case Syntax::expression: return execute_expression(node);
    case Syntax::assign: return execute_assign(node);
    case Syntax::annotated: return execute_annotated(node);
    case Syntax::augmented: return execute_augmented(node);
    case Syntax::type_alias: return assign(node[0], evaluate_if_possible(node[1]));
    case Syntax::del: return execute_delete(node);
    case Syntax::global:
    case Syntax::nonlocal: return frame().declarations.push_back(&node);
    case Syntax::import:
    case Syntax::import_from: return execute_import(node);
    case Syntax::function: return write_name(node.text, define_function(node));
    case Syntax::class_: return write_name(node.text, define_class(node));
    case Syntax::assert_: return execute_assert(node);
    case Syntax::raise: execute_raise(node);
    default: unreachable("a statement of no known kind");
  }
}

Flow execute_node(const Node& node) {
  switch (node.kind) {
    case Syntax::block: return execute_block(node);
    case Syntax::if_: return execute_if(node);
    case Syntax::for_: return execute_for(node);
    case Syntax::while_: return execute_while(node);
    case Syntax::break_: return Flow::break_;
    case Syntax::continue_: return Flow::continue_;
    case Syntax::return_: return execute_return(node);
    case Syntax::try_:
    case Syntax::with:
    case Syntax::match: return execute_host_only(node);
    default: execute_simple(node); return Flow::onward;
  }
}

}  // namespace

Flow execute(const Node& statement) {
  const Step step(statement);
  try {
    return execute_node(statement);
  } catch (const Unevaluable& fault) {
    // Host code goes on past what it cannot evaluate, as long as it is sure what comes next.
    const Progress& progress = evaluator().progress;
    if (progress.steps > progress.allowed) throw;
    if (frame().is_strict || frame().module.is_stand_in || may_leave(statement)) throw;
    forget(statement, fault.what());
    return Flow::onward;
  }
}

}  // namespace tegula::python

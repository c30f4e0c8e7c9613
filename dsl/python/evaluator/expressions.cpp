#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

#include "dsl/python/evaluator/evaluator.h"
#include "dsl/python/evaluator/operators.h"
#include "dsl/python/evaluator/syntax_walk.h"
#include "dsl/python/tracing/tracing.h"

namespace tegula::python {
namespace {

void add_items(Values& items, const Node& node) {
  if (node.kind != Syntax::starred) return items.push_back(evaluate_if_possible(node));
  for (Value& item : items_of(evaluate(node[0]))) items.push_back(std::move(item));
}

void add_entries(Dict& dict, const Node& node) {
  const Value first = evaluate(node[0]);
  if (node.kind == Syntax::pair) return dict.set(first, evaluate_if_possible(node[1]));
  for (const Value& key : items_of(first)) dict.set(key, get_item(first, key));
}

/// In Triton code a list is a tuple.
Value collect(Syntax kind, Values items) {
  if (kind == Syntax::set) return make_sequence(Sequence::Kind::set, std::move(items));
  return kind == Syntax::tuple || frame().is_jit() ? make_tuple(std::move(items)) : make_list(std::move(items));
}

Value evaluate_display(const Node& node) {
  if (node.kind == Syntax::dict) {
    charge(steps_an_object);
    const auto dict = std::make_shared<Dict>();
    for (const Node& entry : node.children) add_entries(*dict, entry);
    return dict;
  }
  Values items;
  for (const Node& item : node.children) add_items(items, item);
  return collect(node.kind, std::move(items));
}

void run_clauses(const Node& node, std::size_t clause, const std::function<void()>& produce) {
  const Step step;
  if (clause == node.children.size()) return produce();
  const auto holds = [](const Node& condition) { return truth(evaluate(condition)); };
  for (const Value& item : items_of(evaluate(node[clause][1]))) {
    assign(node[clause][0], item);
    if (llvm::all_of(llvm::drop_begin(node[clause].children, 2), holds)) run_clauses(node, clause + 1, produce);
  }
}

Value evaluate_comprehension(const Node& node) {
  Frame& here = frame();
  const std::shared_ptr<Scope> around = std::exchange(here.scope, std::make_shared<Scope>(Scope{{}, here.scope, true}));
  const auto leave = llvm::make_scope_exit([&] { here.scope = around; });
  if (node.text == "dict") {
    const auto dict = std::make_shared<Dict>();
    run_clauses(node, 1, [&] { add_entries(*dict, node[0]); });
    return dict;
  }
  Values items;
  run_clauses(node, 1, [&] { add_items(items, node[0]); });
  return collect(node.text == "set" ? Syntax::set : Syntax::list, std::move(items));
}

std::string evaluate_formatted(const Node& node) {
  if (node.kind == Syntax::absent || node.kind == Syntax::string) return node.text;
  if (node.kind == Syntax::formatted) return joined(node.children, evaluate_formatted, "");
  Value value = evaluate(node[0]);
  if (!node.text.empty()) value = node.text == "s" ? format_value(value) : to_string(value);
  std::string text = format_value(value, evaluate_formatted(node[1]));
  charge(text.size() / bytes_a_step);
  return text;
}

/// `and` and `or` stop early only at a compile-time value.
Value evaluate_logical(const Node& node) {
  std::optional<Value> traced;
  Value value;
  for (const Node& operand : node.children) {
    value = evaluate(operand);
    if (value.is<RunTime>()) {
      traced = traced ? trace_binary(node.text, *traced, value) : value;
    } else if ((traced || &operand != &node.children.back()) && truth(value) == (node.text == "or")) {
      return value;
    }
  }
  return traced.value_or(value);
}

Value evaluate_comparison(const Node& node) {
  std::optional<Value> traced;
  Value left = evaluate(node[0]);
  for (const Node& relation : llvm::drop_begin(node.children)) {
    const Value right = evaluate(relation[0]);
    const Value holds = compare(relation.text, left, right);
    if (holds.is<RunTime>()) traced = traced ? trace_binary("and", *traced, holds) : holds;
    if (!holds.is<RunTime>() && !truth(holds)) return false;
    left = right;
  }
  return traced.value_or(true);
}

/// The message of a `static_assert` that holds is never looked at.
bool is_true_assertion(const Value& callee, const Node& call) {
  const auto* function = callee.as<Function>();
  if (!function || !function->native || function->name != "static_assert" || call.children.size() < 3) return false;
  return call[1].kind != Syntax::keyword && call[1].kind != Syntax::starred && truth(evaluate(call[1]));
}

Value evaluate_call(const Node& node) {
  const Value callee = evaluate(node[0]);
  if (is_true_assertion(callee, node)) return {};
  Passed passed;
  const auto add_keyword = [&](std::string_view name, Value value) {
    if (passed.keywords.find(name)) raise_error("TypeError", "the argument '{}' is given twice", name);
    passed.keywords.set(name, std::move(value));
  };
  for (const Node& argument : llvm::drop_begin(node.children)) {
    if (argument.kind == Syntax::keyword) {
      add_keyword(argument.text, evaluate_if_possible(argument[0]));
    } else if (argument.kind == Syntax::double_starred) {
      const Value mapping = evaluate(argument[0]);
      for (const Value& key : items_of(mapping)) add_keyword(to_text(key), get_item(mapping, key));
    } else {
      add_items(passed.positional, argument);
    }
  }
  return call(callee, std::move(passed));
}

Value evaluate_operator(const Node& node) {
  const Value first = evaluate(node[0]);
  switch (node.kind) {
    case Syntax::unary: return unary(node.text, first);
    case Syntax::binary: return binary(node.text, first, evaluate(node[1]));
    case Syntax::attribute:
      // In Triton code a name holds a constexpr, whose value is the whole object, even if that is an enum's member.
      if (node.text == "value" && node[0].kind == Syntax::name && frame().is_jit() && first.is<Instance>())
        return first;
      return attribute(first, node.text);
    case Syntax::subscript: return get_item(first, evaluate(node[1]));
    default: return first.is<RunTime>() ? trace_conditional(first, node) : evaluate(node[truth(first) ? 1 : 2]);
  }
}

Value evaluate_statement_like(const Node& node) {
  if (node.kind == Syntax::named) {
    Value value = frame().is_jit() ? materialize(evaluate(node[1])) : evaluate(node[1]);
    // It binds outside any comprehension.
    Frame& here = frame();
    const auto restore = llvm::make_scope_exit([&, inner = here.scope] { here.scope = inner; });
    while (here.scope && here.scope->is_comprehension) here.scope = here.scope->outer;
    assign(node[0], value);
    return value;
  }
  if (frame().is_jit()) give_up("Triton code cannot yield");
  const Value value = evaluate(node[0]);
  for (Value& item : node.kind == Syntax::yield ? Values{value} : items_of(value))
    frame().yielded.push_back(std::move(item));
  return {};
}

Value evaluate_node(const Node& node) {
  switch (node.kind) {
    case Syntax::absent:
    case Syntax::none: return {};
    case Syntax::true_: return true;
    case Syntax::false_: return false;
    case Syntax::ellipsis: return evaluator().builtin("Ellipsis");
    case Syntax::integer: return parse_integer(node.text, 0);
    case Syntax::real: return parse_real(node.text);
    case Syntax::string:
    case Syntax::formatted: return evaluate_formatted(node);
    case Syntax::name: return read_name(node.text);
    case Syntax::tuple:
    case Syntax::list:
    case Syntax::set:
    case Syntax::dict: return evaluate_display(node);
    case Syntax::comprehension: return evaluate_comprehension(node);
    case Syntax::slice: return make_slice({evaluate(node[0]), evaluate(node[1]), evaluate(node[2])});
    case Syntax::logical: return evaluate_logical(node);
    case Syntax::comparison: return evaluate_comparison(node);
    case Syntax::call: return evaluate_call(node);
    case Syntax::lambda: return define_function(node);
    case Syntax::unary:
    case Syntax::binary:
    case Syntax::attribute:
    case Syntax::subscript:
    case Syntax::conditional: return evaluate_operator(node);
    case Syntax::named:
    case Syntax::yield:
    case Syntax::yield_from: return evaluate_statement_like(node);
    default: give_up("the reader does not evaluate this kind of expression");
  }
}

}  // namespace

Value evaluate(const Node& expression) {
  const Step step(expression);
  return known(evaluate_node(expression));
}

Value evaluate_if_possible(const Node& expression) {
  if (frame().is_strict) return evaluate(expression);
  try {
    return evaluate(expression);
  } catch (const Unevaluable& fault) {
    Progress& progress = evaluator().progress;
    if (progress.steps > progress.allowed) throw;
    return make_unknown(progress.skipped = fault.what());
  }
}

}  // namespace tegula::python

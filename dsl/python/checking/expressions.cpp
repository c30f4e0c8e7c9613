#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <algorithm>

#include "dsl/python/checking/specimens.h"
#include "dsl/python/checking/walk.h"
#include "dsl/python/evaluator/operators.h"
#include "dsl/python/tracing/tracing.h"

namespace tegula::python {
namespace {

/// Walking an expression takes so much longer than evaluating it.
constexpr int steps_a_sketch = 4;

bool is_tensor(const Value& value) { return sketch_of(value) == Sketch::tensor; }

/// Whether the operator surely gives a run-time value.
bool gives_tensor(std::string_view symbol, const Value& a, const Value& b) {
  if (symbol.starts_with("is") || symbol.ends_with("in")) return false;
  const auto is_numeric = [](const Value& x) { return is_tensor(x) || x.is_number(); };
  // Anything may be compared with None, and an argument may be a tuple.
  if (symbol == "==" || symbol == "!=") return is_numeric(a) && is_numeric(b) && (is_tensor(a) || is_tensor(b));
  const bool takes_tuples = symbol == "+" || symbol == "*";
  const auto is_traced = [&](const Value& x, const Value& other) {
    return is_tensor(x) || (sketch_of(x) == Sketch::argument && (!takes_tuples || is_numeric(other)));
  };
  return is_traced(a, b) || is_traced(b, a);
}

bool is_variable(std::string_view name, const Scope* scope) {
  return scope && (scope->names.find(name) || is_variable(name, scope->outer.get()));
}

}  // namespace

Value Walk::expression(const Node& node) {
  const Step step(node);
  charge(steps_a_sketch);
  Value value = outline(node);
  if (sketch_of(value) || !value.is_unknown()) return mention(value), value;

  const Module* owner = &frame().module;
  if (node.kind == Syntax::attribute) owner = outline(node[0]).as<Module>();
  const bool is_global = node.kind != Syntax::name || !is_variable(node.text, frame().scope.get());
  if (!owner || owner->is_stand_in || !is_global) known(value);
  Need need{"the global " + evaluator().importer.full_name(*owner, node.text), value.as<Object>()->unknown};
  if (std::ranges::count(needs_, need.what, &Need::what) == 0) needs_.push_back(std::move(need));
  return sketch(Sketch::anything);
}

Value Walk::object(const Node& node) {
  const Step step(node);
  Value value = outline(node);
  if (sketch_of(value)) return value;
  const bool is_global = node.kind == Syntax::name && !is_variable(node.text, frame().scope.get());
  if (value.is_unknown() && is_global) {
    // The evaluator's own message would advise giving its value.
    const std::string why = frame().module.find_global(node.text).value_or(value).as<Object>()->unknown;
    throw Unevaluable(message_here(sformat("{} cannot be evaluated", node.text)) + "\n" + why);
  }
  return mention(known(value)), value;
}

/// Only a name or an attribute may give an unknown value.
Value Walk::outline(const Node& node) {
  switch (node.kind) {
    case Syntax::name: return name(node);
    case Syntax::attribute: return member(node);
    case Syntax::subscript: return subscript(node);
    case Syntax::call: return call_site(node);
    case Syntax::tuple:
    case Syntax::list:
    case Syntax::set:
    case Syntax::dict:
    case Syntax::formatted:
    case Syntax::field:
    case Syntax::pair:
    case Syntax::starred:
    case Syntax::double_starred: return display(node);
    case Syntax::comprehension: return comprehension(node);
    case Syntax::slice: return make_slice({expression(node[0]), expression(node[1]), expression(node[2])});
    case Syntax::logical: return logical(node);
    case Syntax::conditional: return conditional(node);
    case Syntax::unary:
    case Syntax::binary:
    case Syntax::comparison: return operation(node);
    case Syntax::named: {
      const Value value = frame().is_jit() ? as_assigned(expression(node[1])) : expression(node[1]);
      return bind(node[0], value), value;
    }
    default: return try_to_settle([&] { return evaluate(node); }).value_or(sketch(Sketch::anything));
  }
}

Value Walk::name(const Node& node) {
  Value value = read_name(node.text);
  // A local function's maker will have set its own variables.
  return value.is<Missing>() && !frame().scope->names.find(node.text) ? sketch(Sketch::anything) : value;
}

Value Walk::member(const Node& node) {
  // `X.value` is X, which may be a global that the caller supplies.
  const Value owner = node.text == "value" ? expression(node[0]) : object(node[0]);
  if (const std::optional<Sketch> kind = sketch_of(owner)) return attribute_of(*kind, node.text, &node == callee_);
  if (node.text == "value" && node[0].kind == Syntax::name && frame().is_jit()) return owner;
  if (owner.is<Module>() || owner.is<Class>()) return attribute(owner, node.text);
  return fold({}, [&] { return attribute(owner, node.text); });
}

Value Walk::subscript(const Node& node) {
  const Value container = expression(node[0]);
  const Value index = expression(node[1]);
  if (is_tensor(container)) return check_subscript(index), container;
  // Only a tensor takes None.
  if (sketch_of(container) && index.is<Sequence>() && !is_slice(index) && frame().is_jit())
    return check_subscript(index), sketch(Sketch::tensor);
  if (sketch_of(container)) return derived_from({container});
  if (!is_settled(index)) return derived_from({container});
  return fold({}, [&] { return get_item(container, index); });
}

Value Walk::display(const Node& node) {
  Values items;
  for (const Node& item : node.children) items.push_back(expression(item));
  const bool is_tuple = node.kind == Syntax::tuple || (node.kind == Syntax::list && frame().is_jit());
  const bool is_plain = std::ranges::count(node.children, Syntax::starred, &Node::kind) == 0;
  if (is_tuple && is_plain) return make_tuple(std::move(items));
  return is_tuple ? derived_from(items) : sketch(Sketch::anything);
}

Value Walk::comprehension(const Node& node) {
  charge(frame().scope->names.size());
  const llvm::SaveAndRestore<Names> variables(frame().scope->names);
  const llvm::SaveAndRestore<bool> certainty(here_.is_certain, false);
  for (const Node& clause : llvm::drop_begin(node.children)) {
    bind(clause[0], derived_from({expression(clause[1])}));
    for (const Node& condition : llvm::drop_begin(clause.children, 2)) expression(condition);
  }
  const Value item = expression(node[0]);
  return frame().is_jit() ? derived_from({item}) : sketch(Sketch::anything);
}

Value Walk::logical(const Node& node) {
  const llvm::SaveAndRestore<bool> certainty(here_.is_certain);
  Values open;
  Value value;
  for (const Node& operand : node.children) {
    value = expression(operand);
    if (sketch_of(value)) {
      open.push_back(value);
      here_.is_certain &= is_tensor(value);
    } else if (truth(value) == (node.text == "or")) {
      return open.empty() || value.is<bool>() ? value : derived_from(open);
    }
  }
  if (open.empty()) return value;
  if (std::ranges::all_of(open, is_tensor)) return open[0];
  open.push_back(value);
  return derived_from(open);
}

Value Walk::conditional(const Node& node) {
  const Value condition = expression(node[0]);
  if (!sketch_of(condition)) return expression(node[truth(condition) ? 1 : 2]);
  const llvm::SaveAndRestore<bool> certainty(here_.is_certain, here_.is_certain && is_tensor(condition));
  const Value taken = expression(node[1]);
  return either(taken, expression(node[2]));
}

Value Walk::operation(const Node& node) {
  const Value a = expression(node[0]);
  if (node.kind == Syntax::unary) return is_tensor(a) ? a : fold({a}, [&] { return unary(node.text, a); });
  if (node.kind != Syntax::comparison) {
    const Value b = expression(node[1]);
    if (!gives_tensor(node.text, a, b)) return fold({a, b}, [&] { return binary(node.text, a, b); });
    return check_operator(node.text), sketch(Sketch::tensor);
  }
  Values operands{a};
  for (const Node& relation : llvm::drop_begin(node.children)) operands.push_back(expression(relation[0]));
  if (operands.size() > 2) return sketch(Sketch::value);
  const std::string& symbol = node[1].text;
  if (gives_tensor(symbol, a, operands[1])) return sketch(Sketch::tensor);
  if (is_tensor(a) && operands[1].is<None>()) return symbol == "is not" || symbol == "!=";
  const Value holds = fold(operands, [&] { return compare(symbol, a, operands[1]); });
  return sketch_of(holds) ? sketch(Sketch::value) : holds;
}

Value Walk::fold(const Values& operands, const std::function<Value()>& compute) {
  if (!std::ranges::all_of(operands, is_settled)) return derived_from(operands);
  try {
    return try_to_settle(compute).value_or(sketch(Sketch::anything));
  } catch (const Raised&) {
    if (here_.is_certain) throw;
    return sketch(Sketch::anything);
  }
}

}  // namespace tegula::python

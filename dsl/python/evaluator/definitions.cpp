// Defining functions and classes.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

#include "dsl/python/evaluator/evaluator.h"
#include "dsl/python/evaluator/syntax_walk.h"

namespace tegula::python {
namespace {

/// Steps over a decorator that cannot be evaluated, and over one that would hide a kernel in a wrapper.
Value decorate(Value value, const Node& decorators) {
  for (const Node& decorator : llvm::reverse(decorators.children)) {
    const Step step(decorator);
    Function* function = wrapped_function(value);
    const Value result = attempt([&] { return call(evaluate(decorator), {{value}}); });
    if (result.is_unknown()) {
      if (!function) continue;
      function->unread += "\n" + result.as<Object>()->unknown;
      const std::string text = llvm::StringRef(frame().source.text_of(decorator)).lower();
      for (const char* word : {"tune", "heuristic", "config"})
        function->lacks_settings |= text.find(word) != std::string::npos;
    } else if (!function || !function->is_jit || (wrapped_function(result) && wrapped_function(result)->is_jit)) {
      value = result;
    }
  }
  return value;
}

}  // namespace

Value define_function(const Node& node) {
  charge(sizeof(Function) / bytes_a_step + node.children[node.kind == Syntax::lambda ? 0 : 1].children.size());
  const auto function = std::make_shared<Function>();
  const Frame& here = frame();
  function->name = node.kind == Syntax::lambda ? "<lambda>" : here.module.public_name(node.text);
  function->node = &node;
  function->source = &here.source;
  function->module = &here.module;
  function->closure = here.kind == Frame::Kind::class_ ? here.scope->outer : here.scope;
  evaluator().note_captured(function->closure);
  for (const Node& parameter : function->parameters().children) {
    if (parameter[1].is_absent()) continue;
    function->defaults.set(parameter.text, attempt([&] { return evaluate(parameter[1]); }));
  }
  return node.kind == Syntax::lambda ? function : decorate(function, node[0]);
}

Value define_class(const Node& node) {
  const Frame& here = frame();
  charge((sizeof(Class) + 2 * sizeof(Scope)) / bytes_a_step);
  const auto type = std::make_shared<Class>();
  type->name = here.module.public_name(node.text);
  type->module = &here.module;
  for (const Node& given : node[1].children) {
    if (given.kind == Syntax::keyword) continue;
    const Value base = attempt([&] { return evaluate(given); });
    type->is_partial |= !base.is<Class>() || base.as<Class>()->is_partial;
    if (!base.is<Class>()) continue;
    charge(base.as<Class>()->ancestors.size());
    type->ancestors.push_back(base);
    std::ranges::copy(base.as<Class>()->ancestors, std::back_inserter(type->ancestors));
  }

  // An ancestor that two bases share comes after both.
  for (auto ancestor = type->ancestors.begin(); ancestor != type->ancestors.end();) {
    charge(type->ancestors.size() / 4);
    const auto is_same = [&](const Value& other) { return other.is_same(*ancestor); };
    ancestor =
        std::any_of(ancestor + 1, type->ancestors.end(), is_same) ? type->ancestors.erase(ancestor) : ancestor + 1;
  }

  const auto around = std::make_shared<Scope>(Scope{{}, here.scope});
  around->names.set("__class__", type);
  type->members = std::make_shared<Scope>(Scope{{}, around});
  evaluator().note_captured(around);
  evaluator().note_captured(type->members);
  {
    const Frame body(Frame::Kind::class_, here.module, here.source, type->members);
    execute(node[2]);
  }
  if (here.module.is_stand_in) type->is_partial = !find_member(type, "_complete");
  for (const Value& ancestor : type->ancestors) {
    const Value* hook = ancestor.as<Class>()->members->names.find("__init_subclass__");
    if (!hook) continue;
    call(Value(*hook), {{type}});
    break;
  }
  return decorate(type, node[0]);
}

}  // namespace tegula::python

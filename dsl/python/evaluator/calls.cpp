// Defining and calling functions and classes.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

#include "dsl/python/evaluator/evaluator.h"
#include "dsl/python/evaluator/syntax_walk.h"
#include "dsl/python/evaluator/touches.h"
#include "dsl/python/tracing/tracing.h"

namespace tegula::python {
namespace {

constexpr int most_wrappers = 16;

/// A constructor goes by its class's name.
const std::string& called_as(const Function& function) {
  const bool is_constructor = function.closure && (function.name == "__init__" || function.name == "__new__");
  const Value* type = is_constructor ? function.closure->names.find("__class__") : nullptr;
  return type && type->is<Class>() ? type->as<Class>()->name : function.name;
}

/// A decorator that was stepped over may have been a project's own name for `triton.jit`.
bool follows_triton(const Function& function, const Names& arguments) {
  const auto is_traced = [](const Names::Entry& argument) { return holds_run_time(argument.second); };
  return function.is_jit || (!function.unread.empty() && std::ranges::any_of(arguments, is_traced));
}

Value call_function(const Function& function, const Passed& passed) {
  Names arguments = bind_parameters(function, passed);
  if (function.native) return function.native->body(arguments);
  const bool is_jit = follows_triton(function, arguments);
  if (is_jit && !evaluator().is_tracing()) give_up("{}() is Triton code, and only a kernel can call it", function.name);
  Frame running(is_jit ? Frame::Kind::jit : Frame::Kind::host, *function.module, *function.source,
                std::make_shared<Scope>(Scope{std::move(arguments), function.closure}));
  const Node& body = function.node->children.back();
  if (function.node->kind == Syntax::lambda) return evaluate(body);
  if (is_jit) return trace_helper(body);
  execute(body);
  // A generator runs to its end at once.
  return evaluator().is_generator(body) ? make_list(std::move(running.yielded)) : running.result;
}

Value instantiate(const Value& type, Passed passed) {
  const Value* maker = find_member(type, "__new__");
  // A stand-in's `__new__` does all the work.
  const bool is_made_whole = maker && (!maker->is<Function>() || maker->as<Function>()->module->is_stand_in);
  passed.positional.insert(passed.positional.begin(), type);
  const auto blank = std::make_shared<Instance>();
  blank->type = type;
  Value instance = maker ? call(Value(*maker), passed) : blank;
  if (is_made_whole || instance.is_unknown() || !is_instance(instance, type)) return instance;
  passed.positional[0] = instance;
  if (const Value* initialiser = find_member(type, "__init__")) call(Value(*initialiser), std::move(passed));
  return instance;
}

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

Names bind_parameters(const Function& function, const Passed& passed) {
  const auto refuse = [&](std::string_view what, std::string_view name) {
    raise_error("TypeError", "{}() {} '{}'", called_as(function), what, name);
  };
  Names bound;
  const Node* other_keywords = nullptr;
  auto next = passed.positional.begin();
  for (const Node& parameter : function.parameters().children) {
    const Value* keyword = passed.keywords.find(parameter.text);
    if (parameter.kind == Syntax::starred_parameter) {
      bound.set(parameter.text, make_tuple({next, passed.positional.end()}));
      next = passed.positional.end();
    } else if (parameter.kind == Syntax::double_starred_parameter) {
      other_keywords = &parameter;
    } else if (parameter.kind == Syntax::parameter && next != passed.positional.end()) {
      if (keyword) refuse("got two values for", parameter.text);
      bound.set(parameter.text, *next++);
    } else if (const Value* value = keyword ? keyword : function.defaults.find(parameter.text)) {
      bound.set(parameter.text, *value);
    } else {
      refuse("needs a value for", parameter.text);
    }
  }
  if (next != passed.positional.end()) {
    raise_error("TypeError", "{}() takes {} arguments by position, but got {}", function.name,
                next - passed.positional.begin(), passed.positional.size());
  }
  const auto others = other_keywords ? std::make_shared<Dict>() : nullptr;
  for (const auto& [name, value] : passed.keywords) {
    // Triton hands its own builtins these, and a project's builtins hand them on.
    if (bound.find(name) || name == "_semantic" || name == "_builder" || name == "_generator") continue;
    if (!others) refuse("has no parameter", name);
    others->set(name, value);
  }
  if (others) bound.set(other_keywords->text, others);
  return bound;
}

Value call(const Value& callee, Passed passed) {
  const Step step;
  if (const auto* function = known(callee).as<Function>()) return call_function(*function, passed);
  if (callee.is<Class>()) return instantiate(callee, std::move(passed));
  if (const auto* method = callee.as<Method>()) {
    passed.positional.insert(passed.positional.begin(), method->self);
    return call(method->function, std::move(passed));
  }
  if (!find_member(class_of(callee), "__call__")) raise_error("TypeError", "{} cannot be called", callee);
  return call(attribute(callee, "__call__"), std::move(passed));
}

std::optional<Value> call_special(const Value& value, std::string_view method, Values arguments) {
  const bool is_for_class = value.is<Class>() && method.starts_with("__class_");
  const Value* member = find_member(is_for_class ? value : class_of(value), method);
  if (!member) return std::nullopt;
  return known(call(attribute(value, method), {std::move(arguments)}));
}

Function* wrapped_function(const Value& value) {
  const Value* layer = &value;
  for (int depth = 0; layer && layer->is<Instance>() && depth < most_wrappers; ++depth) {
    layer = layer->as<Instance>()->attributes.find("fn");
  }
  return layer ? layer->as<Function>() : nullptr;
}

Value define_function(const Node& node) {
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
  const auto type = std::make_shared<Class>();
  type->name = here.module.public_name(node.text);
  type->module = &here.module;
  for (const Node& given : node[1].children) {
    if (given.kind == Syntax::keyword) continue;
    const Value base = attempt([&] { return evaluate(given); });
    type->is_partial |= !base.is<Class>() || base.as<Class>()->is_partial;
    if (!base.is<Class>()) continue;
    type->ancestors.push_back(base);
    std::ranges::copy(base.as<Class>()->ancestors, std::back_inserter(type->ancestors));
  }

  // An ancestor that two bases share comes after both.
  for (auto ancestor = type->ancestors.begin(); ancestor != type->ancestors.end();) {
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

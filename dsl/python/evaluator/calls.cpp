// Calling functions and classes.
#include <algorithm>

#include "dsl/python/evaluator/evaluator.h"
#include "dsl/python/evaluator/syntax_walk.h"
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

}  // namespace

Names bind_parameters(const Function& function, const Passed& passed) {
  const auto refuse = [&](std::string_view what, std::string_view name) {
    raise_error("TypeError", "{}() {} '{}'", called_as(function), what, name);
  };
  charge(steps_an_object + function.parameters().children.size());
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

}  // namespace tegula::python

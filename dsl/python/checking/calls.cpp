#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/SaveAndRestore.h>

#include <algorithm>

#include "dsl/python/checking/specimens.h"
#include "dsl/python/checking/walk.h"
#include "dsl/python/survey.h"

namespace tegula::python {
namespace {

Values all_of(const Passed& passed) {
  Values values = passed.positional;
  for (const auto& [name, value] : passed.keywords) values.push_back(value);
  return values;
}

bool is_settled(const Passed& passed) { return is_settled(make_tuple(all_of(passed))); }

Names any_arguments(const Function& function, Sketch kind) {
  Names arguments;
  for (const Node& parameter : function.parameters().children) arguments.set(parameter.text, sketch(kind));
  return arguments;
}

/// Adds what `*` or `**` spreads, and says whether that is known.
bool spread(const Value& value, Passed& passed) {
  if (const auto* dict = value.as<Dict>()) {
    for (const auto& [key, item] : dict->entries()) passed.keywords.set(to_text(key), item);
  } else if (const auto* sequence = value.as<Sequence>()) {
    std::ranges::copy(sequence->items, std::back_inserter(passed.positional));
  }
  return value.is<Dict>() || value.is<Sequence>();
}

}  // namespace

void Walk::kernel(const Function& function, Names arguments) {
  body(function, std::move(arguments), Frame::Kind::jit, true);
  // Such as one of several that an argument chooses among.
  here_.is_certain = false;
  for (; !mentioned_.empty(); mentioned_.pop_front()) {
    const Function& helper = *wrapped_function(mentioned_.front());
    if (!walked_.contains(helper.node)) body(helper, any_arguments(helper, Sketch::anything), Frame::Kind::jit);
  }
}

void Walk::callback(const Value& function) {
  const Function* plain = known(function).as<Function>();
  if (plain && !plain->native) body(*plain, any_arguments(*plain, Sketch::value), Frame::Kind::host);
}

void Walk::mention(const Value& value) {
  const Step step;
  if (const auto* sequence = value.as<Sequence>()) {
    for (const Value& item : sequence->items) mention(item);
  } else if (const auto* dict = value.as<Dict>()) {
    for (const auto& [key, item] : dict->entries()) mention(item);
  } else if (const Function* function = wrapped_function(value)) {
    if (function->is_jit && seen_.insert(function).second) mentioned_.push_back(value);
  }
}

Value Walk::call_site(const Node& node) {
  const llvm::SaveAndRestore<const Node*> called(callee_, &node[0]);
  const Value callee = object(node[0]);
  const Function* function = callee.as<Function>();
  if (function && function->native && function->name == "static_assert" && node.children.size() > 1) {
    // Its message is looked at only if it fails.
    const Value holds = expression(node[1].kind == Syntax::keyword ? node[1][0] : node[1]);
    if (here_.is_certain && !sketch_of(holds) && !truth(holds)) give_up("this fails whatever the arguments are");
    return None();
  }
  Passed passed;
  bool is_whole = true;
  for (const Node& argument : llvm::drop_begin(node.children)) {
    if (argument.kind == Syntax::keyword) {
      passed.keywords.set(argument.text, expression(argument[0]));
    } else if (argument.kind == Syntax::starred || argument.kind == Syntax::double_starred) {
      is_whole &= spread(expression(argument[0]), passed);
    } else {
      passed.positional.push_back(expression(argument));
    }
  }
  if (is_whole && !sketch_of(callee)) check_host_call(callee, passed.positional);
  return is_whole ? invoke(callee, std::move(passed)) : sketch(Sketch::anything);
}

Value Walk::invoke(const Value& callee, Passed passed) {
  const Step step;
  if (sketch_of(callee)) return derived_from({callee});
  if (callee.is<Class>()) return invoke_class(callee, std::move(passed));
  if (const auto* method = callee.as<Method>()) {
    passed.positional.insert(passed.positional.begin(), method->self);
    return invoke(method->function, std::move(passed));
  }
  const Function* function = wrapped_function(callee);
  if (function && (function->is_jit || callee.is<Function>())) return invoke_function(callee, passed);
  if (!find_member(class_of(callee), "__call__")) return fold({}, [&] { return call(callee); });
  return invoke(attribute(callee, "__call__"), std::move(passed));
}

Value Walk::invoke_class(const Value& type, Passed passed) {
  if (is_settled(passed)) return fold({}, [&] { return call(type, passed); });
  const Class& made = *type.as<Class>();
  if (!made.module->is_stand_in) {
    // Its methods cannot be told from its instance's sketch.
    for (const auto& [name, member] : made.members->names) mention(member);
    return sketch(Sketch::anything);
  }
  passed.positional.insert(passed.positional.begin(), type);
  if (const Value* maker = find_member(type, "__new__")) return invoke(Value(*maker), std::move(passed));
  if (const Value* initialiser = find_member(type, "__init__"); initialiser && initialiser->is<Function>())
    rehearse(made.name, *initialiser->as<Function>(), bind_parameters(*initialiser->as<Function>(), passed));
  return sketch(is_subclass(type, evaluator().builtin("range")) ? Sketch::range : Sketch::anything);
}

Value Walk::invoke_function(const Value& callee, const Passed& passed) {
  const Function& function = *wrapped_function(callee);
  const Names arguments = bind_parameters(function, passed);
  if (function.native && meaning_of(callee).kind == Meaning::Kind::language && frame().is_strict) {
    rehearse(function.name, function, arguments);
    // A reduction, for one, calls what it is given.
    for (const auto& [name, argument] : arguments) {
      const Function* given = wrapped_function(argument);
      if (given && given->is_jit) body(*given, any_arguments(*given, Sketch::value), Frame::Kind::jit);
    }
    return sketch(function.native->gives_tensor ? Sketch::tensor : Sketch::value);
  }
  if (function.native) return fold(all_of(passed), [&] { return call(callee, passed); });

  const auto is_tensor = [](const Value& value) { return sketch_of(value) == Sketch::tensor; };
  const bool is_jit = function.is_jit || (!function.unread.empty() && llvm::any_of(all_of(passed), is_tensor));
  const auto walk = [&] { return body(function, arguments, is_jit ? Frame::Kind::jit : Frame::Kind::host); };
  if (is_jit || !is_settled(passed)) return walk();
  try {
    const Value result = fold({}, [&] { return call(callee, passed); });
    // Its closure may hold a sketch.
    return sketch_of(result) == Sketch::anything && function.closure ? walk() : result;
  } catch (const Unevaluable&) {
    // It may lack only a global that the caller can supply.
    Value result = walk();
    if (needs_.empty()) throw;
    return result;
  }
}

Value Walk::body(const Function& function, Names arguments, Frame::Kind kind, bool is_kernel) {
  const Node& code = function.node->children.back();
  if (llvm::is_contained(calls_, function.node)) return sketch(Sketch::anything);
  if (kind == Frame::Kind::host && evaluator().is_generator(code)) return sketch(Sketch::anything);
  walked_.insert(function.node);
  calls_.push_back(function.node);
  const auto finish = llvm::make_scope_exit([&, outer = std::exchange(here_, {here_.is_certain})] {
    calls_.pop_back();
    here_ = outer;
  });
  Frame running(kind, *function.module, *function.source,
                std::make_shared<Scope>(Scope{std::move(arguments), function.closure}));
  running.is_kernel = is_kernel;
  if (function.node->kind == Syntax::lambda) return expression(code);
  const Value last = statement(code) == Flow::onward ? None() : here_.result.value_or(sketch(Sketch::anything));
  return either(here_.result.value_or(last), last);
}

}  // namespace tegula::python

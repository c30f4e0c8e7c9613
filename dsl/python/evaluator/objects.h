// Functions, classes and their instances: how they are called, and how their attributes are found.
#pragma once

#include <functional>
#include <span>

#include "dsl/python/evaluator/value.h"
#include "dsl/python/syntax/source.h"
#include "dsl/python/syntax/tree.h"

namespace tegula::python {

class Module;

/// The variables of a call, a comprehension or a class.
struct Scope {
  Names names{};
  std::shared_ptr<Scope> outer{};
  bool is_comprehension = false;
};

/// A function that is written in C++. It gets its arguments by the names in `parameters`, which is Python.
struct Native {
  std::string_view name;
  std::string_view parameters;
  std::function<Value(const Names&)> body;
  /// Whether it always gives one run-time value.
  bool gives_tensor = false;
};

struct Function : Object {
  const Node& parameters() const { return (*node)[node->kind == Syntax::lambda ? 0 : 1]; }
  void let_go() override { attributes = {}; }

  std::string name;
  /// A `function` or a `lambda`.
  const Node* node = nullptr;
  const Source* source = nullptr;
  Module* module = nullptr;
  std::shared_ptr<Scope> closure;
  Names defaults;
  Names attributes;
  /// If set, it runs instead of the node's body.
  const Native* native = nullptr;
  /// Whether its body follows Triton's rules.
  bool is_jit = false;
  /// Why decorators were stepped over, if any were.
  std::string unread;
  /// Whether one of those may have been meant to set parameters.
  bool lacks_settings = false;
};

struct Method : Object {
  Value function;
  Value self;
};

Value make_method(Value function, Value self);

struct Class : Object {
  std::string name;
  Module* module = nullptr;
  /// All the classes that it derives from, in the order in which they are searched.
  Values ancestors;
  std::shared_ptr<Scope> members;
  /// Whether the real class may have attributes that this one lacks.
  bool is_partial = false;
};

struct Instance : Object {
  void let_go() override { attributes = {}; }

  Value type;
  Names attributes;
};

/// What `super()` gives.
struct Super : Object {
  Value type;
  Value self;
};

/// What a call passes.
struct Passed {
  Values positional{};
  Names keywords{};
};

/// The function's arguments by name. Raises TypeError if it cannot take them.
Names bind_parameters(const Function& function, const Passed& passed);
Value call(const Value& callee, Passed passed = {});
/// Calls a method such as `__len__`, if the value has it.
std::optional<Value> call_special(const Value& value, std::string_view method, Values arguments = {});
/// The function under any layers of `autotune`, `heuristics` and `jit`, or null.
Function* wrapped_function(const Value& value);

Value class_of(const Value& value);
bool is_subclass(const Value& type, const Value& base);
/// `types` may be a tuple.
bool is_instance(const Value& value, const Value& types);
/// What a class or one of its ancestors defines, as it stands there.
const Value* find_member(const Value& type, std::string_view name);

/// Gives nothing if Python would raise AttributeError.
std::optional<Value> find_attribute(const Value& object, std::string_view name);
Value attribute(const Value& object, std::string_view name);
void set_attribute(const Value& object, std::string_view name, Value value);

// These evaluate a `lambda` or a `def`, and a `class`, with their decorators.
Value define_function(const Node& node);
Value define_class(const Node& node);

}  // namespace tegula::python

// Finds a function's variables. A Python name lasts for the whole function and may hold anything, where a C++ variable
// has a block and a type. So the assignments to a name make one variable only if some use may see more than one of
// them, and it is declared in the innermost block that holds all its assignments and uses.
//
//   if FAST:            Tensor y;
//       y = x           if (FAST) {
//   else:                 y = x;
//       t = x * x       } else {
//       y = t             auto t = x * x;  ...
#pragma once

#include <deque>
#include <map>
#include <set>

#include "dsl/python/evaluator/objects.h"

namespace tegula::python::porting {

/// What porting one node counts for, against the limit on steps.
inline constexpr int steps_a_node = 12;

struct Variable {
  std::string name;
  /// The `name` nodes that assign to it, and first of all its parameter if it has one.
  std::vector<const Node*> definitions{};
  /// The statement that it is declared at or before. A parameter has none, nor has a loop's counter.
  const Node* statement = nullptr;
  /// Whether that statement is the assignment that gives it its first value.
  bool starts_there = false;
  const Node* parameter = nullptr;
};

class Variables {
 public:
  /// `body` stands for the function's own.
  Variables(const Function& function, const Node& body);

  /// What a parameter or a `name` node stands for. Null for a global.
  const Variable* find(const Node& name) const;
  /// Whether nothing but the parameter's own value can reach this use.
  bool sees_only_parameter(const Node& name) const { return parameter_uses_.contains(&name); }
  /// Those that must be declared before the statement.
  std::vector<const Variable*> hoisted_to(const Node& statement) const;
  bool has_name(const std::string& name) const { return names_.contains(name); }
  bool uses_any(const Node& expression) const;

 private:
  class Finder;

  std::deque<Variable> all_;
  std::map<const Node*, const Variable*> by_node_;
  std::map<const Node*, std::vector<const Variable*>> hoisted_;
  std::set<const Node*> parameter_uses_;
  std::set<std::string> names_;
};

/// Whether the `for` or the `while` is a run-time loop.
bool is_traced_loop(const Function& function, const Node& loop);
/// Whether Triton's rules hold in it, and not Python's.
inline bool is_jit(const Function& function) { return function.is_jit || !function.unread.empty(); }

}  // namespace tegula::python::porting

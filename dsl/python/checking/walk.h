// Walks all the code that a kernel can reach, whatever its arguments are.
//
// It runs in the evaluator's frames, and leaves to the evaluator all that is settled (sketch.h): names, attributes,
// parameters and conditions. So what is supported is written down only there, and a branch that a global or a helper's
// literal argument rules out is not looked at. Any other branch is walked on both sides, and a loop once.
#pragma once

#include <deque>
#include <set>

#include "dsl/python/checking/check.h"
#include "dsl/python/checking/sketch.h"
#include "dsl/python/evaluator/evaluator.h"
#include "dsl/python/evaluator/syntax_walk.h"

namespace tegula::python {

/// Each function throws Error at the first thing that would stop the code. A trace must be active, to rehearse in.
class Walk {
 public:
  explicit Walk(std::vector<Need>& needs) : needs_(needs) {}

  void kernel(const Function& function, Names arguments);
  /// A heuristic, or the like.
  void callback(const Value& function);

 private:
  /// Where the walk is in the innermost function.
  struct Position {
    /// Whether every trace comes here. Elsewhere, code may refuse some arguments on purpose, and may compute with
    /// constants that conditions keep from it.
    bool is_certain = true;
    /// Whether a run-time loop or branch is nearer than any other loop.
    bool is_in_region = false;
    /// What covers its results so far.
    std::optional<Value> result{};
  };

  /// The end of one side of a branch.
  struct Arm {
    Flow flow;
    Names variables;
  };

  // statements.cpp
  Flow statement(const Node& node);
  Flow simple_statement(const Node& node);
  Flow branch(const Node& node);
  Arm arm(const Node& block, const Names& before);
  Flow loop(const Node& node);
  Flow leave(const Node& node);
  void bind(const Node& target, const Value& value);

  // expressions.cpp
  Value expression(const Node& node);
  /// An expression that is called or looked into, for which no constant of the caller's could stand.
  Value object(const Node& node);
  Value outline(const Node& node);
  Value name(const Node& node);
  Value member(const Node& node);
  Value subscript(const Node& node);
  Value display(const Node& node);
  Value comprehension(const Node& node);
  Value logical(const Node& node);
  Value conditional(const Node& node);
  Value operation(const Node& node);
  /// What the evaluator computes from operands that are settled, or else a sketch.
  Value fold(const Values& operands, const std::function<Value()>& compute);

  // calls.cpp
  Value call_site(const Node& node);
  Value invoke(const Value& callee, Passed passed);
  Value invoke_class(const Value& type, Passed passed);
  Value invoke_function(const Value& callee, const Passed& passed);
  Value body(const Function& function, Names arguments, Frame::Kind kind, bool is_kernel = false);
  /// Notes the jit functions in a value. One that is never seen to be called is walked at the end.
  void mention(const Value& value);

  std::vector<Need>& needs_;
  Position here_;
  /// What the innermost call expression calls.
  const Node* callee_ = nullptr;
  /// The functions that are being walked, and all that have been.
  std::vector<const Node*> calls_;
  std::set<const Node*> walked_;
  std::set<const Object*> seen_;
  std::deque<Value> mentioned_;
};

}  // namespace tegula::python

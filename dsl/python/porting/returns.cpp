#include "dsl/python/porting/returns.h"

#include <algorithm>
#include <span>

#include "dsl/python/evaluator/evaluator.h"
#include "dsl/python/evaluator/touches.h"

namespace tegula::python::porting {
namespace {

/// What follows a branch is copied into each arm that reaches it, and so could double with each branch.
constexpr int steps_a_copy = 10'000;

bool leaves(const Node& statement) {
  if (statement.kind == Syntax::if_) return always_leaves(statement[1]) && always_leaves(statement[2]);
  return statement.kind == Syntax::return_ || statement.kind == Syntax::raise;
}

/// Gives whether any `return` had a value.
bool set_results(Node& block, const Node& result) {
  const Step step;
  std::vector<Node>& statements = block.children;
  const auto first = std::ranges::find_if(statements, [](const Node& statement) {
    return statement.kind == Syntax::return_ ||
           (statement.kind == Syntax::if_ && has_any(statement, {Syntax::return_}));
  });
  if (first == statements.end()) return false;
  const std::vector<Node> rest(first + 1, statements.end());
  statements.erase(first + 1, statements.end());
  Node& last = statements.back();
  if (last.kind == Syntax::return_) {
    const bool has_value = !last[0].is_absent();
    last.kind = has_value ? Syntax::assign : Syntax::pass;
    last.children.resize(has_value ? 1 : 0);
    if (has_value) last.children.push_back(result);
    return has_value;
  }
  bool has_value = false;
  for (Node& arm : std::span(last.children).subspan(1)) {
    charge(steps_a_copy + (rest.empty() ? 0 : std::max(rest.back().end, rest[0].begin) - rest[0].begin));
    if (!always_leaves(arm)) arm.children.insert(arm.children.end(), rest.begin(), rest.end());
    has_value |= set_results(arm, result);
  }
  return has_value;
}

}  // namespace

bool always_leaves(const Node& block) { return std::ranges::any_of(block.children, leaves); }

Node with_one_return(const Function& function, const Node& body, const std::string& result) {
  const Frame among(Frame::Kind::host, *function.module, *function.source);
  const Step step(*function.node);
  const std::uint32_t end = body.children.back().end;
  const Node name{Syntax::name, end, end, result};
  Node changed = body;
  if (set_results(changed, name)) changed.children.push_back({Syntax::return_, end, end, {}, {name}});
  return changed;
}

}  // namespace tegula::python::porting

// The statements that Triton code cannot have: `try`, `with` and `match`.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

#include <algorithm>

#include "dsl/python/evaluator/evaluator.h"
#include "dsl/python/evaluator/syntax_walk.h"
#include "dsl/python/evaluator/touches.h"

namespace tegula::python {
namespace {

Flow execute_guarded(const Node& block) {
  Frame& here = frame();
  ++here.open_tries;
  const auto leave = llvm::make_scope_exit([&] { --here.open_tries; });
  return execute(block);
}

bool catches(const Node& handler, const Value& exception) {
  if (handler[0].is_absent()) return true;
  const Value given = evaluate_if_possible(handler[0]);
  const Values types = given.is<Sequence>() ? items_of(given) : Values{given};
  // A class that the reader does not know is none of those that it raises.
  return std::ranges::any_of(types,
                             [&](const Value& type) { return !type.is_unknown() && is_instance(exception, type); });
}

/// Whether the handlers catch anything but a failed import.
bool catches_more(const Node& statement) {
  return llvm::any_of(llvm::drop_begin(statement.children, 3), [](const Node& handler) {
    const Touches::NameSet names = Touches(handler[0]).mentioned;
    return names.empty() || names.size() > names.count("ImportError") + names.count("ModuleNotFoundError");
  });
}

bool is_function_or_import(const Node& node) {
  return node.kind == Syntax::function || node.kind == Syntax::import || node.kind == Syntax::import_from;
}

/// A statement that was not evaluated in full may have raised an exception. Little is sure from there on.
void forget_from(const Node& statement, std::size_t first, const std::string& why) {
  if (may_leave(statement)) throw Unevaluable(why);
  for (const Node& rest : llvm::drop_begin(statement[0].children, first)) forget(rest, why);
  forget(statement[1], why);
  bool has_alternative = false;
  for (const Node& handler : llvm::drop_begin(statement.children, 3)) {
    forget(handler, why);
    has_alternative |= llvm::any_of(handler[1].children, is_function_or_import);
  }
  // If no handler defines others, whoever uses the body's functions and imports must be on the path that has them.
  for (const Node& inner : statement[0].children) {
    if (!has_alternative && is_function_or_import(inner)) execute(inner);
  }
}

Flow execute_handled(const Node& node) {
  try {
    for (std::size_t place = 0; place < node[0].children.size(); ++place) {
      std::string& skipped = evaluator().progress.skipped;
      const std::string earlier = std::exchange(skipped, {});
      const Flow flow = execute_guarded(node[0][place]);
      if (flow == Flow::onward && !skipped.empty() && catches_more(node)) {
        forget_from(node, place, std::string(skipped));
        return flow;
      }
      if (skipped.empty()) skipped = earlier;
      if (flow != Flow::onward) return flow;
    }
  } catch (const Raised& raised) {
    for (const Node& handler : llvm::drop_begin(node.children, 3)) {
      if (!catches(handler, raised.exception)) continue;
      if (!handler.text.empty()) write_name(handler.text, raised.exception);
      return execute(handler[1]);
    }
    throw;
  }
  return execute(node[1]);
}

Flow execute_try(const Node& node) {
  Flow flow = Flow::onward;
  try {
    flow = execute_handled(node);
  } catch (const Raised&) {
    if (flow = execute(node[2]); flow != Flow::onward) return flow;
    throw;
  }
  const Flow last = execute(node[2]);
  return last == Flow::onward ? flow : last;
}

/// A context manager only surrounds its block, unless it is `contextlib.suppress`.
Flow execute_with(const Node& node) {
  Values suppressed;
  for (const Node& item : llvm::drop_begin(node.children)) {
    const Value manager = evaluate_if_possible(item[0]);
    if (!manager.is_unknown() && is_instance(manager, evaluator().stand_in("contextlib", "suppress"))) {
      suppressed.push_back(attribute(manager, "types"));
    }
    if (item[1].is_absent()) continue;
    assign(item[1], manager.is_unknown() ? manager : make_unknown(message_here("the reader does not enter contexts")));
  }
  if (suppressed.empty()) return execute(node[0]);
  try {
    return execute_guarded(node[0]);
  } catch (const Raised& raised) {
    if (!is_instance(raised.exception, make_tuple(suppressed))) throw;
    return Flow::onward;
  }
}

bool matches(const Node& pattern, const Value& subject);

bool matches_items(const Node& pattern, const Values& items) {
  const std::optional<Values> parts = distribute(pattern, items);
  return parts && std::ranges::equal(pattern.children, *parts, matches);
}

bool matches(const Node& pattern, const Value& subject) {
  const Step step(pattern);
  switch (pattern.kind) {
    case Syntax::name:
      if (pattern.text != "_") assign(pattern, subject);
      return true;
    case Syntax::named: return matches(pattern[1], subject) && matches(pattern[0], subject);
    case Syntax::binary: return matches(pattern[0], subject) || matches(pattern[1], subject);
    case Syntax::none:
    case Syntax::true_:
    case Syntax::false_: return evaluate(pattern).is_same(known(subject));
    case Syntax::tuple:
    case Syntax::list: return known(subject).is<Sequence>() && matches_items(pattern, items_of(subject));
    case Syntax::starred: return matches(pattern[0], subject);
    case Syntax::call:
      if (pattern.children.size() > 1) break;
      return is_instance(subject, evaluate(pattern[0]));
    case Syntax::dict: break;
    default: return equal(evaluate(pattern), subject);
  }
  give_up("the reader does not evaluate this kind of pattern");
}

Flow execute_match(const Node& node) {
  const Value subject = evaluate(node[0]);
  for (const Node& arm : llvm::drop_begin(node.children)) {
    if (matches(arm[0], subject) && (arm[1].is_absent() || truth(evaluate(arm[1])))) return execute(arm[2]);
  }
  return Flow::onward;
}

}  // namespace

Flow execute_host_only(const Node& statement) {
  if (frame().is_jit()) give_up("Triton code cannot have this statement");
  if (statement.kind == Syntax::try_) return execute_try(statement);
  return statement.kind == Syntax::with ? execute_with(statement) : execute_match(statement);
}

}  // namespace tegula::python

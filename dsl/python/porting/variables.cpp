#include "dsl/python/porting/variables.h"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/STLExtras.h>

#include "dsl/python/evaluator/touches.h"
#include "dsl/python/porting/returns.h"
#include "dsl/python/survey.h"

namespace tegula::python::porting {

/// Follows each assignment to the uses that it reaches.
class Variables::Finder {
 public:
  Finder(Variables& variables, const Function& function, const Node& body) : found_(variables), function_(function) {
    for (const Node& parameter : function.parameters().children) define(parameter);
    visit(body);
    for (const Node* definition : order_) collect(*definition);
    for (const auto& [use, definition] : uses_) found_.by_node_[use] = found_.by_node_.at(definition);
  }

 private:
  /// The statements that hold something, from the outermost in, each with its block. A loop's counter has no statement.
  using Path = std::vector<std::pair<const Node*, const Node*>>;
  /// For each name, the assignments that may hold. Each comes with the loop that it has gone round, if any.
  using Reaching = std::map<std::string, std::set<std::pair<const Node*, const Node*>>>;

  static void merge(Reaching& into, const Reaching& more, const Node* round = nullptr) {
    for (const auto& [name, definitions] : more) {
      for (const auto& [definition, loop] : definitions) into[name].emplace(definition, round ? round : loop);
    }
  }

  static Reaching changed(Reaching after, const Reaching& before) {
    for (const auto& [name, definitions] : before) {
      if (after.contains(name) && after[name] == definitions) after.erase(name);
    }
    return after;
  }

  void define(const Node& target) {
    const bool is_named = target.kind == Syntax::name || target.kind >= Syntax::parameter;
    if (target.kind == Syntax::subscript || target.kind == Syntax::attribute) return visit(target);
    if (!is_named) return static_cast<void>(llvm::for_each(target.children, [&](const Node& item) { define(item); }));
    if (!places_.contains(&target)) order_.push_back(&target);
    places_[&target].insert(path_);
    webs_.insert(&target);
    reaching_[target.text] = {{&target, nullptr}};
    found_.names_.insert(target.text);
  }

  /// `key` is what the use is looked up by.
  void use(const Node& name, const Node& key) {
    const auto found = reaching_.find(name.text);
    if (found == reaching_.end()) return;
    const Node* first = found->second.begin()->first;
    bool is_parameter = true;
    for (const auto& [definition, loop] : found->second) {
      webs_.unionSets(first, definition);
      places_[definition].insert(loop ? loop_paths_.at(loop) : path_);
      places_[definition].insert(path_);
      is_parameter &= definition->kind != Syntax::name;
    }
    uses_[&key] = first;
    is_parameter ? static_cast<void>(found_.parameter_uses_.insert(&key))
                 : static_cast<void>(found_.parameter_uses_.erase(&key));
  }

  void visit_if(const Node& node) {
    visit(node[0]);
    Reaching other = reaching_;
    visit(node[1]);
    std::swap(reaching_, other);
    visit(node[2]);
    if (always_leaves(node[2])) reaching_.clear();
    if (!always_leaves(node[1]) || always_leaves(node[2])) merge(reaching_, other);
  }

  void visit_loop(const Node& loop) {
    const bool is_for = loop.kind == Syntax::for_;
    const bool is_traced = is_traced_loop(function_, loop);
    const Node& body = loop[is_for ? 2 : 1];
    if (is_for) visit(loop[1]);
    loop_paths_[&loop] = path_;
    const Reaching outside = reaching_;
    const Reaching around = std::exchange(leaving_, {});
    for (int round = 0; round < 2; ++round) {
      path_.emplace_back(&body, nullptr);
      if (is_for) define(loop[0]);
      path_.pop_back();
      if (!is_for) visit(loop[0]);
      visit(body);
      merge(reaching_, leaving_);
      // What is first set in a run-time loop lasts for one iteration.
      if (is_traced) std::erase_if(reaching_, [&](const auto& entry) { return !outside.contains(entry.first); });
      if (round == 0) merge(reaching_, changed(std::exchange(reaching_, outside), outside), &loop);
    }
    leaving_ = around;
    merge(reaching_, outside);
    if (!is_traced || !is_for) return;
    for (const std::string_view counter : Touches::of_target(loop[0])) reaching_.erase(std::string(counter));
  }

  void visit_comprehension(const Node& node) {
    const Reaching outside = reaching_;
    for (const Node& clause : llvm::drop_begin(node.children)) {
      visit(clause[1]);
      path_.emplace_back(&clause, nullptr);
      define(clause[0]);
      for (const Node& condition : llvm::drop_begin(clause.children, 2)) visit(condition);
    }
    visit(node[0]);
    path_.resize(path_.size() + 1 - node.children.size());
    reaching_ = outside;
  }

  void visit(const Node& node) {
    const Step step;
    switch (node.kind) {
      case Syntax::name: return use(node, node);
      case Syntax::if_: return visit_if(node);
      case Syntax::for_:
      case Syntax::while_: return visit_loop(node);
      case Syntax::comprehension: return visit_comprehension(node);
      case Syntax::break_:
      case Syntax::continue_: return merge(leaving_, reaching_);
      case Syntax::assign:
        visit(node[0]);
        for (const Node& target : llvm::drop_begin(node.children)) define(target);
        return;
      case Syntax::annotated: return node[2].is_absent() ? void() : (visit(node[2]), define(node[0]));
      case Syntax::augmented: return use(node[0], node), visit(node[1]), define(node[0]);
      case Syntax::function:
      case Syntax::lambda: return;
      default: break;
    }
    for (const Node& child : node.children) {
      if (node.kind == Syntax::block) path_.emplace_back(&node, &child);
      visit(child);
      if (node.kind == Syntax::block) path_.pop_back();
    }
  }

  /// Makes the variable of this assignment and of all that are bound up with it, unless it has been made.
  void collect(const Node& first) {
    if (found_.by_node_.contains(&first)) return;
    Variable& variable = found_.all_.emplace_back(Variable{first.text});
    Path home = *places_[&first].begin();
    for (const Node* definition : llvm::make_range(webs_.findLeader(&first), webs_.member_end())) {
      found_.by_node_[definition] = &variable;
      variable.definitions.push_back(definition);
      for (const Path& place : places_[definition]) narrow(home, place);
    }
    if (first.kind != Syntax::name) variable.parameter = &first;
    if (home.empty() || !home.back().second) return;
    const Node& statement = *(variable.statement = home.back().second);
    variable.starts_there =
        statement.kind == Syntax::assign || statement.kind == Syntax::annotated || statement.kind == Syntax::augmented;
  }

  /// Leaves the earliest statement in the innermost block that holds both places.
  static void narrow(Path& home, const Path& place) {
    std::size_t shared = 0;
    while (shared < std::min(home.size(), place.size()) && home[shared].first == place[shared].first) ++shared;
    home.resize(shared);
    if (shared > 0) home.back().second = std::min(home.back().second, place[shared - 1].second, std::less());
  }

  Variables& found_;
  const Function& function_;
  Path path_;
  Reaching reaching_;
  /// At the `break` and `continue` statements of the innermost loop.
  Reaching leaving_;
  std::map<const Node*, Path> loop_paths_;
  /// Of each assignment: its own place, and those of its uses.
  std::map<const Node*, std::set<Path>> places_;
  std::vector<const Node*> order_;
  std::map<const Node*, const Node*> uses_;
  llvm::EquivalenceClasses<const Node*> webs_;
};

Variables::Variables(const Function& function, const Node& body) { Finder(*this, function, body); }

const Variable* Variables::find(const Node& name) const {
  const auto found = by_node_.find(&name);
  return found == by_node_.end() ? nullptr : found->second;
}

std::vector<const Variable*> Variables::hoisted_to(const Node& statement) const {
  std::vector<const Variable*> hoisted;
  for (const Variable& variable : all_) {
    if (variable.statement == &statement && !variable.starts_there) hoisted.push_back(&variable);
  }
  return hoisted;
}

bool Variables::uses_any(const Node& expression) const {
  return find(expression) || llvm::any_of(expression.children, [&](const Node& child) { return uses_any(child); });
}

bool is_traced_loop(const Function& function, const Node& loop) {
  if (!is_jit(function) || loop.kind == Syntax::while_) return is_jit(function);
  if (loop[1].kind != Syntax::call) return false;
  const Meaning callee = resolve(function, loop[1][0]);
  return callee.name == "range" && callee.value.is<Class>();
}

}  // namespace tegula::python::porting

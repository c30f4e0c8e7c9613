#include "dsl/python/porting/variables.h"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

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
  using Reaching = std::map<std::string_view, std::set<std::pair<const Node*, const Node*>>>;
  /// The names that a loop binds, and what reaches its `break` and `continue` statements.
  struct Exits {
    Touches::NameSet bound;
    Reaching reaching;
  };

  /// Assignments that are known to make one variable count as one, or a name's would pile up.
  void merge(Reaching& into, const Reaching& more, const Node* round = nullptr) {
    for (const auto& [name, definitions] : more) {
      auto& all = into[name];
      for (const auto& [definition, loop] : definitions) all.emplace(definition, round ? round : loop);
      charge(steps_a_node + all.size());
      std::set<std::tuple<const Node*, const Node*, Syntax>> seen;
      std::erase_if(all, [&](const auto& each) {
        return !seen.emplace(webs_.getLeaderValue(each.first), each.second, each.first->kind).second;
      });
    }
  }

  /// What reaches here of these names. A statement changes only those that it binds.
  Reaching part(const Touches::NameSet& names) const {
    charge(steps_a_node * names.size());
    Reaching some;
    for (const std::string_view name : names) {
      if (const auto found = reaching_.find(name); found != reaching_.end()) some.insert(*found);
    }
    return some;
  }

  /// Gives what reached before.
  Reaching replace(const Touches::NameSet& names, const Reaching& with) {
    Reaching old = part(names);
    for (const auto& [name, definitions] : old) reaching_.erase(name);
    reaching_.insert(with.begin(), with.end());
    return old;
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
    const Touches::NameSet bound = Touches(node).bound;
    const Reaching before = part(bound);
    visit(node[1]);
    const Reaching then = replace(bound, before);
    visit(node[2]);
    if (always_leaves(node[2])) replace(bound, then);
    if (!always_leaves(node[1]) && !always_leaves(node[2])) merge(reaching_, then);
  }

  /// The first round finds what reaches the second. Within another loop's first round, that is all that is needed.
  void visit_loop(const Node& loop) {
    const bool is_for = loop.kind == Syntax::for_;
    const bool is_traced = is_traced_loop(function_, loop);
    const Node& body = loop[is_for ? 2 : 1];
    if (is_for) visit(loop[1]);
    loop_paths_[&loop] = path_;
    const Touches::NameSet bound = Touches(loop).bound;
    const Reaching outside = part(bound);
    const llvm::SaveAndRestore<Exits> around(exits_, {bound, {}});
    const auto go_round = [&](bool is_first) {
      const llvm::SaveAndRestore<bool> first(is_first_round_, is_first);
      path_.emplace_back(&body, nullptr);
      if (is_for) define(loop[0]);
      path_.pop_back();
      if (!is_for) visit(loop[0]);
      visit(body);
      merge(reaching_, exits_.reaching);
      // What is first set in a run-time loop lasts for one iteration.
      for (const std::string_view name : bound) {
        if (is_traced && !outside.contains(name)) reaching_.erase(name);
      }
    };
    go_round(true);
    if (!is_first_round_) {
      merge(reaching_, changed(replace(bound, outside), outside), &loop);
      go_round(false);
    }
    merge(reaching_, outside);
    if (is_traced && is_for) replace(Touches::of_target(loop[0]), {});
  }

  void visit_comprehension(const Node& node) {
    Touches::NameSet bound;
    for (const Node& clause : llvm::drop_begin(node.children)) bound.merge(Touches::of_target(clause[0]));
    const Reaching outside = part(bound);
    for (const Node& clause : llvm::drop_begin(node.children)) {
      visit(clause[1]);
      path_.emplace_back(&clause, nullptr);
      define(clause[0]);
      for (const Node& condition : llvm::drop_begin(clause.children, 2)) visit(condition);
    }
    visit(node[0]);
    path_.resize(path_.size() + 1 - node.children.size());
    replace(bound, outside);
  }

  void visit(const Node& node) {
    const Step step(node);
    charge(path_.size());
    switch (node.kind) {
      case Syntax::name: return use(node, node);
      case Syntax::if_: return visit_if(node);
      case Syntax::for_:
      case Syntax::while_: return visit_loop(node);
      case Syntax::comprehension: return visit_comprehension(node);
      case Syntax::break_:
      case Syntax::continue_: return merge(exits_.reaching, part(exits_.bound));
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
    if (!variable.starts_there) found_.hoisted_[&statement].push_back(&variable);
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
  /// Of the innermost loop.
  Exits exits_;
  bool is_first_round_ = false;
  std::map<const Node*, Path> loop_paths_;
  /// Of each assignment: its own place, and those of its uses.
  std::map<const Node*, std::set<Path>> places_;
  std::vector<const Node*> order_;
  std::map<const Node*, const Node*> uses_;
  llvm::EquivalenceClasses<const Node*> webs_;
};

Variables::Variables(const Function& function, const Node& body) {
  const Frame among(Frame::Kind::host, *function.module, *function.source);
  Finder(*this, function, body);
}

const Variable* Variables::find(const Node& name) const {
  const auto found = by_node_.find(&name);
  return found == by_node_.end() ? nullptr : found->second;
}

std::vector<const Variable*> Variables::hoisted_to(const Node& statement) const {
  const auto found = hoisted_.find(&statement);
  return found == hoisted_.end() ? std::vector<const Variable*>() : found->second;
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

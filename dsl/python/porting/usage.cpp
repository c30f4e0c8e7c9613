#include "dsl/python/porting/usage.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

#include "dsl/python/evaluator/syntax_walk.h"
#include "dsl/python/evaluator/touches.h"
#include "dsl/python/porting/code.h"
#include "dsl/python/porting/library.h"
#include "dsl/python/survey.h"

namespace tegula::python::porting {
namespace {

bool is_whole(Use use) { return use >= Use::integer && use <= Use::length; }
bool is_display(const Node& node) { return node.kind == Syntax::tuple || node.kind == Syntax::list; }

Use use_of(Slot slot) {
  switch (slot) {
    case Slot::pointer:
    case Slot::indices: return Use::integer;
    case Slot::integer:
    case Slot::integers: return Use::size;
    case Slot::shape: return Use::length;
    case Slot::flag: return Use::truth;
    case Slot::text: return Use::text;
    case Slot::dtype: return Use::dtype;
    default: return Use::other;
  }
}

}  // namespace

/// Passes what is asked of an expression down to the variables in it, and from those to what is assigned to them.
class UsageFinder::Walk {
 public:
  Walk(UsageFinder& finder, const Function& function)
      : finder_(finder), function_(function), variables_(function, function.node->children.back()) {}

  Usages run() {
    const Frame among(Frame::Kind::host, *function_.module, *function_.source);
    const auto walk = [&] { visit(function_.node->children.back(), Use::other); };
    for (auto before = uses_; walk(), before != uses_;) before = uses_;
    // A use that looked like any other at first may have turned out to be more.
    settled_ = std::exchange(uses_, {});
    walk();
    Usages usages;
    for (const Node& parameter : function_.parameters().children)
      usages[parameter.text] = uses_[variables_.find(parameter)];
    return usages;
  }

 private:
  Usage usage_of(const Node& name) { return (settled_.empty() ? uses_ : settled_)[variables_.find(name)]; }

  bool is_index(const Node& node) {
    if (node.kind == Syntax::name)
      return variables_.find(node) && llvm::any_of(usage_of(node).all(), [](auto use) { return is_whole(use.first); });
    if (node.kind == Syntax::subscript) return is_index(node[0]);
    if (node.kind == Syntax::binary) return node.text != "/" && (is_index(node[0]) || is_index(node[1]));
    if (node.kind != Syntax::call) return false;
    const std::string name = resolve(function_, node[0]).name;
    return name == "arange" || name == "program_id";
  }

  /// Whether both arms of a branch on it are always traced.
  bool is_run_time(const Node& test) const {
    if (test.kind != Syntax::comparison || test[1].text.starts_with("is")) return false;
    return llvm::any_of(Touches(test).mentioned, [&](std::string_view name) {
      const auto parameter = std::ranges::find(function_.parameters().children, name, &Node::text);
      if (parameter == function_.parameters().children.end()) return variables_.has_name(std::string(name));
      return !is_annotated_constant(function_, (*parameter)[0]);
    });
  }

  void maybe(const Node& node, Use use, bool is_sure = false) {
    const bool was_sure = std::exchange(is_sure_, is_sure_ && is_sure);
    visit(node, use);
    is_sure_ = was_sure;
  }

  void pass_on(const Node& value, const Usage& usage) {
    if (usage.all().empty()) visit(value, Use::other);
    for (const auto& [use, is_sure] : usage.all()) maybe(value, use, is_sure);
  }

  void visit_assignment(const Node& target, const Node& value) {
    if (!is_display(target)) return pass_on(value, usage_of(target));
    if (!is_display(value) || value.children.size() != target.children.size()) return visit(value, Use::sequence);
    for (auto [item, given] : llvm::zip(target.children, value.children)) visit_assignment(item, given);
  }

  /// Such as `EVEN_M & EVEN_N`, but not `FLAGS & 4`.
  bool is_of_flags(const Node& node) const {
    if (node.kind == Syntax::binary)
      return (node.text == "&" || node.text == "|") && is_of_flags(node[0]) && is_of_flags(node[1]);
    if (node.kind != Syntax::name) return node.kind == Syntax::comparison || node.text == "not";
    const Variable* variable = variables_.find(node);
    return variable && variable->parameter && is_annotated_constant(function_, (*variable->parameter)[0]);
  }

  void visit_binary(const Node& node, const Node& left, const Node& right, Use use) {
    const auto is_tested = [&](const Node& side) { return variables_.find(side) && usage_of(side).has(Use::truth); };
    if (is_of_flags(node) && (use == Use::truth || is_tested(left) || is_tested(right)))
      return visit(left, Use::truth), visit(right, Use::truth);
    const bool shrinks = is_among(node.text, {"//", "%", ">>", "-"});
    const bool needs_integers = node.text == "//" || node.text == "<<" || node.text == ">>";
    const bool keeps_integers = is_whole(use) && node.text != "/" && node.text != "&" && node.text != "|";
    const Use inner = keeps_integers                         ? std::min(use, shrinks ? Use::extent : Use::size)
                      : needs_integers                       ? Use::integer
                      : use == Use::real && node.text == "+" ? use
                                                             : Use::other;
    visit(left, inner);
    visit(right, inner);
  }

  void visit_relation(const Node& a, std::string_view symbol, const Node& b) {
    const bool is_equality = symbol == "==" || symbol == "!=" || symbol.ends_with("in");
    const Node& model = is_display(b) && !b.children.empty() ? b[0] : b;
    visit(a, model.kind == Syntax::none                     ? Use::none
             : model.kind == Syntax::string                 ? Use::text
             : model.kind == Syntax::integer && is_equality ? Use::mode
             : is_index(model)                              ? Use::integer
                                                            : Use::other);
  }

  void visit_call(const Node& call, Use use) {
    Meaning callee = resolve(function_, call[0]);
    std::vector<const Node*> arguments;
    if (callee.kind == Meaning::Kind::local && call[0].kind == Syntax::attribute) {
      const std::optional<Value> method = find_method("tensor", call[0].text);
      method ? arguments.push_back(&call[0][0]) : visit(call[0], Use::other);
      if (method) callee = meaning_of(*method);
    }
    std::vector<std::string> keywords(arguments.size());
    for (const Node& argument : llvm::drop_begin(call.children)) {
      arguments.push_back(argument.kind == Syntax::keyword ? &argument[0] : &argument);
      keywords.push_back(argument.kind == Syntax::keyword ? argument.text : "");
    }
    if (callee.name == "arange" && arguments.size() == 2 && arguments[0]->text == "0")
      visit(*arguments[1], Use::length);
    const bool is_users = callee.function && !callee.function->module->is_stand_in;
    const Rule* rule = callee.function && callee.kind == Meaning::Kind::language ? find_rule(callee.name) : nullptr;
    Binding binding;
    if (is_users || rule) attempt([&] { return binding = bind_arguments(*callee.function, keywords), None(); });
    for (const auto& [parameter, places] : binding) {
      for (const std::size_t place : places) {
        if (is_users) {
          const Usages& usages = finder_.of(*callee.function);
          pass_on(*arguments[place], usages.contains(parameter) ? usages.at(parameter) : Usage());
        } else {
          visit_argument(*arguments[place], callee.name, rule->find(parameter), use);
        }
      }
    }
    if (!binding.empty()) return;
    for (const Node* argument : arguments) visit(*argument, use_in_builtin(callee.name, arguments.size(), use));
  }

  static Use use_in_builtin(std::string_view name, std::size_t arguments, Use use) {
    if (name == "len") return Use::sequence;
    if (name == "static_range") return arguments == 1 ? Use::size : Use::extent;
    if (name == "min" || name == "max") return is_whole(use) ? std::min(use, Use::extent) : Use::other;
    const bool counts =
        name == "range" || name == "triton.cdiv" || name == "triton.next_power_of_2" || name == "math.gcd";
    return counts ? Use::integer : Use::other;
  }

  void visit_argument(const Node& argument, std::string_view function, const Rule::Parameter* parameter, Use use) {
    Use inner = parameter ? use_of(parameter->slot) : Use::other;
    if (function == "cdiv" || ((function == "minimum" || function == "maximum") && is_whole(use))) inner = Use::integer;
    if (function == "sqrt" || function == "rsqrt") inner = Use::real;
    // A parameter may be the whole shape.
    const Variable* variable = argument.kind == Syntax::name ? variables_.find(argument) : nullptr;
    if ((function == "zeros" || function == "full") && inner == Use::length && variable && variable->parameter)
      inner = Use::other;
    // An option is often None.
    maybe(argument, inner, parameter && !parameter->is_option);
  }

  void visit(const Node& node, Use use) {
    const Step step(node);
    switch (node.kind) {
      case Syntax::name: return variables_.find(node) ? uses_[variables_.find(node)].note(use, is_sure_) : void();
      case Syntax::assign: return visit_assignment(node[1], node[0]);
      case Syntax::annotated: return visit_assignment(node[0], node[2]);
      case Syntax::augmented:
        if (const Variable* old = variables_.find(node))
          uses_[old].note(is_index(node[0]) ? Use::integer : Use::other, is_sure_);
        return visit_binary(node, no_node, node[1], is_index(node[0]) ? Use::integer : Use::other);
      case Syntax::binary: return visit_binary(node, node[0], node[1], use);
      case Syntax::unary:
        return visit(node[0], node.text == "not" ? Use::truth : is_whole(use) ? Use::integer : Use::other);
      case Syntax::call: return visit_call(node, use);
      case Syntax::starred: return visit(node[0], Use::sequence);
      case Syntax::for_:
      case Syntax::clause: visit(node[1], Use::sequence); break;
      case Syntax::comparison:
        for (std::size_t i = 1; i < node.children.size(); ++i) {
          const Node& left = i == 1 ? node[0] : node[i - 1][0];
          visit_relation(left, node[i].text, node[i][0]);
          node[i].text.ends_with("in") ? visit(node[i][0], Use::sequence)
                                       : visit_relation(node[i][0], node[i].text, left);
        }
        return;
      case Syntax::if_:
      case Syntax::conditional:
        visit(node[0], Use::truth);
        return maybe(node[1], use, is_run_time(node[0])), maybe(node[2], use, is_run_time(node[0]));
      case Syntax::logical:
        for (const Node& operand : node.children) maybe(operand, use, &operand == &node[0]);
        return;
      case Syntax::subscript: {
        if (node[0].kind == Syntax::dict || resolve(function_, node[0]).value.is<Dict>()) break;
        const bool adds_axes = node[1].kind == Syntax::none || is_display(node[1]) || node[1].kind == Syntax::slice;
        return visit(node[0], adds_axes ? use : Use::sequence), visit(node[1], adds_axes ? Use::other : Use::size);
      }
      case Syntax::attribute: return visit(node[0], node.text == "value" ? use : Use::other);
      default: break;
    }
    const bool iterates = node.kind == Syntax::for_ || node.kind == Syntax::clause;
    const Use inner = is_display(node) && use != Use::sequence ? use : Use::other;
    for (const Node& child : llvm::drop_begin(node.children, iterates ? 2 : 0)) visit(child, inner);
  }

  UsageFinder& finder_;
  const Function& function_;
  Variables variables_;
  /// Errors keep the places of nodes by their addresses, so this must last.
  static inline const Node no_node{};
  std::map<const Variable*, Usage> uses_, settled_;
  bool is_sure_ = true;
};

const Usages& UsageFinder::of(const Function& function) {
  const auto [entry, is_new] = found_.try_emplace(function.node);
  if (!is_new) return entry->second;
  auto undo = llvm::make_scope_exit([&, &entry = entry] { found_.erase(entry); });
  entry->second = Walk(*this, function).run();
  undo.release();
  return entry->second;
}

bool Usage::has_only(std::initializer_list<Use> allowed) const {
  return !uses_.empty() && llvm::all_of(uses_, [&](const auto& use) { return llvm::is_contained(allowed, use.first); });
}

Type Usage::constant_type(const Values& samples) const {
  const auto all_are = [&](auto is) { return !samples.empty() && llvm::all_of(samples, is); };
  const bool may_be_none = has(Use::none) || llvm::any_of(samples, std::mem_fn(&Value::is<None>));
  if (may_be_none || has(Use::text)) return {Kind::constant};
  if (has(Use::sequence)) return {surely_has(Use::sequence) ? Kind::constants : Kind::constant};
  if (has(Use::dtype))
    return {surely_has(Use::dtype) || all_are(std::mem_fn(&Value::is<DType>)) ? Kind::dtype : Kind::constant};
  // A launch may give an integer all the same, which would stay one next to a block of integers.
  if (all_are(std::mem_fn(&Value::is<double>)))
    return {has_only({Use::real, Use::truth, Use::mode}) ? Kind::real : Kind::constant};
  const bool has_integers = all_are(std::mem_fn(&Value::is<Int>));
  if (has(Use::size) || has(Use::length))
    return {Kind::integer, false, surely_has(Use::length) ? Type::Sign::positive : Type::Sign::any};
  if (has(Use::extent) || surely_has(Use::integer) || (has_integers && has(Use::integer))) return wide_integer();
  if (has(Use::mode) && has_only({Use::mode, Use::truth})) return {Kind::integer};
  if (all_are(std::mem_fn(&Value::is<bool>))) return {Kind::boolean};
  if (has_only({Use::truth})) return {has_integers ? Kind::integer : Kind::boolean};
  return {has_only({Use::real}) && surely_has(Use::real) ? Kind::real : Kind::constant};
}

bool is_annotated_constant(const Function& function, const Node& annotation) {
  const Frame among(Frame::Kind::host, *function.module, *function.source,
                    std::make_shared<Scope>(Scope{{}, function.closure}));
  return is_constexpr(annotation);
}

}  // namespace tegula::python::porting

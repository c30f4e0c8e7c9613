#include "dsl/python/survey.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <filesystem>

#include "dsl/python/evaluator/syntax_walk.h"
#include "dsl/python/evaluator/touches.h"

namespace tegula::python {
namespace {

Touches::NameSet variables_of(const Node& definition) {
  Touches::NameSet names = Touches(definition.children.back()).bound;
  for (const Node& parameter : definition[definition.kind == Syntax::lambda ? 0 : 1].children)
    names.insert(parameter.text);
  return names;
}

/// What the expression gives among the function's globals.
Value evaluate_around(const Function& user, const Node& expression) {
  const Frame among(Frame::Kind::host, *user.module, *user.source, std::make_shared<Scope>(Scope{{}, user.closure}));
  return attempt([&] { return evaluate(expression); });
}

const Node& root_of(const Node& chain) { return chain.kind == Syntax::attribute ? root_of(chain[0]) : chain; }

std::string identity_of(const Source& source, const Node& definition) {
  std::error_code ignored;
  return sformat("{}:{}", std::filesystem::weakly_canonical(source.path(), ignored).string(), definition.begin);
}

bool gives_result(const Node& node) {
  if (node.kind == Syntax::return_) return !node[0].is_absent() && node[0].kind != Syntax::none;
  return node.kind != Syntax::function && std::ranges::any_of(node.children, gives_result);
}

bool is_tuned(const Value& decorated) {
  return decorated.is<Instance>() && !is_instance(decorated, evaluator().stand_in("triton.runtime", "JITFunction"));
}

}  // namespace

Meaning meaning_of(const Value& value) {
  using enum Meaning::Kind;
  if (value.is_unknown()) return {missing, value};
  if (const auto* imported = value.as<Module>()) return {module, value, imported->name};
  const Function* function = wrapped_function(value);
  const auto* type = value.as<Class>();
  if (!function && !type) return {constant, value};

  const Module& home = function ? *function->module : *type->module;
  const std::string& name = function ? function->name : type->name;
  if (function && (function->is_jit || !function->unread.empty())) return {jit_function, value, name, function};
  if (!home.is_stand_in) return {host_function, value, name, function};
  if (const Value* symbol = function ? function->attributes.find("libdevice_name") : nullptr)
    return {language, value, "libdevice." + to_text(*symbol), function};
  if (home.name == "_language" || home.name == "tegula" || home.name.starts_with("triton.language"))
    return {language, value, name, function};
  const bool is_pythons = home.name == "builtins" || home.name.starts_with('_');
  return {builtin, value, is_pythons ? name : sformat("{}.{}", home.name, name), function};
}

Meaning resolve(const Function& user, const Node& expression) {
  const Node& root = root_of(expression);
  if (root.kind != Syntax::name || variables_of(*user.node).contains(root.text)) return {};
  return meaning_of(evaluate_around(user, expression));
}

std::vector<Roles::Candidate> Roles::note(Module& module, std::span<const JitFunction> functions) {
  note_launches(module.tree());
  std::vector<Candidate> candidates;
  for (const JitFunction& each : functions) {
    if (each.function()) note_uses(*each.function(), (*each.node)[2]);
    candidates.push_back({identity_of(module.source(), *each.node), each.name.substr(each.name.rfind('.') + 1),
                          is_tuned(each.decorated), gives_result((*each.node)[2])});
  }
  return candidates;
}

bool Roles::is_kernel(const Candidate& candidate) const {
  if (candidate.is_tuned) return true;
  return !candidate.gives_result && (launched_.contains(candidate.name) || !used_.contains(candidate.identity));
}

void Roles::note_launches(const Node& node) {
  if (node.kind == Syntax::call && node[0].kind == Syntax::subscript) launched_.insert(node[0][0].text);
  for (const Node& child : node.children) note_launches(child);
}

void Roles::note_uses(const Function& user, const Node& node) {
  const Touches::NameSet variables = variables_of(*user.node);
  const std::function<void(const Node&)> visit = [&](const Node& part) {
    const Node& root = root_of(part);
    if (root.kind != Syntax::name) return void(std::ranges::for_each(part.children, std::cref(visit)));
    const Function* used = variables.contains(root.text) ? nullptr : wrapped_function(evaluate_around(user, part));
    if (used && used->node != user.node && !used->module->is_stand_in)
      used_.insert(identity_of(*used->source, *used->node));
  };
  visit(node);
}

namespace {

/// Finds the jit functions of one module.
class Finder {
 public:
  explicit Finder(Module& module) : module_(module) { visit(module.tree(), {}); }

  std::vector<JitFunction> found;

 private:
  /// Where a statement stands.
  struct Place {
    std::string prefix{};
    const Node* maker = nullptr;
    std::shared_ptr<Scope> variables{};
  };

  void visit(const Node& node, const Place& place) {
    if (node.kind == Syntax::class_)
      return visit(node[2], {place.prefix + node.text + ".", place.maker, place.variables});
    if (node.kind == Syntax::assign) return visit_assignment(node, place);
    if (node.kind != Syntax::function) {
      for (const Node& child : node.children) visit(child, place);
    } else if (!add_definition(node, place) && has_any(node[2], {Syntax::function, Syntax::class_})) {
      visit(node[2], {place.prefix + node.text + ".", &node, enter(node, place.variables)});
    }
  }

  /// `kernel = triton.jit(function)`.
  void visit_assignment(const Node& node, const Place& place) {
    if (place.maker || node[0].kind != Syntax::call || node[1].kind != Syntax::name || !says_jit(node[0])) return;
    const std::string name = place.prefix + node[1].text;
    const Value value = look_up(name);
    const Function* function = wrapped_function(value);
    if (function && function->is_jit && function->module == &module_ && !has(name, function->node))
      found.push_back({name, function->node, value});
  }

  bool add_definition(const Node& node, const Place& place) {
    if (node[0].children.empty()) return false;
    const std::string name = place.prefix + node.text;
    const Value own = place.maker ? define(node, place.variables) : look_up(name);
    const Function* holder = wrapped_function(own);
    const bool holds = holder && holder->node == &node;
    if (!holds && !says_jit(node[0])) return false;
    if (!is_triton_code(wrapped_function(holds ? own : define(node, place.variables)))) return false;
    // Another definition of the name may be the one that holds.
    if (has(name, &node) || (!holds && holder && holder->module == &module_ && is_triton_code(holder))) return true;
    const std::string why = sformat("the file does not end up defining {} as this function", name);
    const Location at = evaluator().locate(module_.source(), node);
    found.push_back({name, &node, holds ? own : make_unknown(message_at(at, why)), place.maker});
    return true;
  }

  /// If its decorators were stepped over, it is told by their names and by where its names come from.
  bool is_triton_code(const Function* function) const {
    if (!function || function->is_jit || function->unread.empty()) return function && function->is_jit;
    return says_jit((*function->node)[0]) && llvm::any_of(Touches((*function->node)[2]).mentioned, [&](auto name) {
             return imports_from_triton(module_.tree(), name);
           });
  }

  static bool imports_from_triton(const Node& node, std::string_view name) {
    const bool is_import = node.kind == Syntax::import || node.kind == Syntax::import_from;
    return std::ranges::any_of(node.children, [&](const Node& child) {
      if (!is_import) return imports_from_triton(child, name);
      const std::string origin = (node.kind == Syntax::import ? child.text : node.text) + ".";
      return bound_name(child) == name && origin.starts_with("triton.");
    });
  }

  bool says_jit(const Node& node) const {
    return node.text.find("jit") != std::string::npos ||
           std::ranges::any_of(node.children, [&](const Node& child) { return says_jit(child); });
  }

  bool has(const std::string& name, const Node* node) const {
    return std::ranges::any_of(found, [&](const JitFunction& each) { return each.name == name || each.node == node; });
  }

  Value look_up(const std::string& name) {
    return attempt([&] { return evaluator().evaluate_text(name, module_); });
  }

  Value define(const Node& definition, const std::shared_ptr<Scope>& variables) {
    const Frame among(Frame::Kind::host, module_, module_.source(), std::make_shared<Scope>(Scope{{}, variables}));
    evaluator().progress = {};
    return attempt([&] { return define_function(definition); });
  }

  /// The variables of a function that nobody has called. Only its imports and definitions are known.
  std::shared_ptr<Scope> enter(const Node& maker, const std::shared_ptr<Scope>& outer) {
    const auto scope = std::make_shared<Scope>(Scope{{}, outer});
    const Frame inside(Frame::Kind::host, module_, module_.source(), scope);
    for (const std::string_view name : variables_of(maker))
      scope->names.set(name, make_missing(sformat("{} is known only once {}() is called", name, maker.text)));
    const std::function<void(const Node&)> run = [&](const Node& node) {
      const bool binds =
          node.kind == Syntax::import || node.kind == Syntax::import_from || node.kind == Syntax::function;
      if (binds) attempt([&] { return execute(node), Value(); });
      if (!binds && node.kind != Syntax::class_) std::ranges::for_each(node.children, std::cref(run));
    };
    run(maker[2]);
    return scope;
  }

  Module& module_;
};

}  // namespace

std::vector<JitFunction> jit_functions(Module& module) { return Finder(module).found; }

}  // namespace tegula::python

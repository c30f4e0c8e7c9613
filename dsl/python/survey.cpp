#include "dsl/python/survey.h"

#include <algorithm>
#include <filesystem>

#include "dsl/python/evaluator/syntax_walk.h"
#include "dsl/python/evaluator/touches.h"

namespace tegula::python {
namespace {

/// What the expression gives among the function's globals.
Value evaluate_around(const Function& user, const Node& expression) {
  const Frame among(Frame::Kind::host, *user.module, *user.source, std::make_shared<Scope>(Scope{{}, user.closure}));
  return attempt([&] { return evaluate(expression); });
}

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
  if (root.kind != Syntax::name || evaluator().variables_of(*user.node).contains(root.text)) return {};
  return meaning_of(evaluate_around(user, expression));
}

std::vector<Roles::Candidate> Roles::note(Module& module, std::span<const JitFunction> functions) {
  note_launches(module.tree());
  std::vector<Candidate> candidates;
  for (const JitFunction& each : functions) {
    evaluator().progress = {};
    if (each.function()) note_uses(*each.function(), (*each.node)[2]);
    evaluator().progress = {};
    candidates.push_back({identity_of(module.source(), *each.node), each.name.substr(each.name.rfind('.') + 1),
                          is_tuned(each.decorated), gives_result((*each.node)[2]), each.is_replaced});
  }
  return candidates;
}

bool Roles::is_kernel(const Candidate& candidate) const {
  if (candidate.is_tuned) return true;
  if (candidate.gives_result) return false;
  return launched_.contains(candidate.name) || (!candidate.is_replaced && !used_.contains(candidate.identity));
}

void Roles::merge(Roles other) {
  launched_.merge(other.launched_);
  used_.merge(other.used_);
}

void Roles::note_launches(const Node& node) {
  if (node.kind == Syntax::call && node[0].kind == Syntax::subscript) launched_.insert(node[0][0].text);
  for (const Node& child : node.children) note_launches(child);
}

void Roles::note_uses(const Function& user, const Node& node) {
  const Touches::NameSet& variables = evaluator().variables_of(*user.node);
  const std::function<void(const Node&)> visit = [&](const Node& part) {
    const Node& root = root_of(part);
    if (root.kind != Syntax::name) return void(std::ranges::for_each(part.children, std::cref(visit)));
    const Function* used = variables.contains(root.text) ? nullptr : wrapped_function(evaluate_around(user, part));
    if (used && used->node != user.node && !used->module->is_stand_in)
      used_.insert(identity_of(*used->source, *used->node));
  };
  visit(node);
}

}  // namespace tegula::python

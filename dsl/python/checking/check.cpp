#include "dsl/python/checking/check.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "dsl/language/trace.h"
#include "dsl/python/checking/walk.h"
#include "dsl/python/evaluator/operators.h"
#include "dsl/python/evaluator/touches.h"

namespace tegula::python {
namespace {

bool returns_name(const Node& node, std::string_view name) {
  if (node.kind != Syntax::return_)
    return std::ranges::any_of(node.children, [&](const Node& child) { return returns_name(child, name); });
  const std::function<bool(const Node&)> gives = [&](const Node& part) {
    // `kernel[grid]` launches it.
    if (part.kind == Syntax::name || part.kind == Syntax::subscript) return part.text == name;
    return std::ranges::any_of(part.children, std::cref(gives));
  };
  return gives(node[0]);
}

/// A local function is loaded by calling its maker.
Need need_maker(const JitFunction& kernel) {
  const Location at = evaluator().locate(*kernel.function()->source, *kernel.node);
  const std::string& maker = kernel.maker->text;
  if (!returns_name(*kernel.maker, kernel.node->text))
    throw Error(message_at(at, sformat("this is local to {}(), which does not return it", maker)));
  return {sformat("a call of {}", maker), message_at(at, sformat("load this as \"{}(...)\"", maker))};
}

/// `unread` has the reasons for the configs, then for the defaults, and last for decorators that were stepped over.
void note_unread(const Function& function, std::string_view unread, std::vector<Need>& needs) {
  if (!function.lacks_settings) unread.remove_suffix(function.unread.size());
  for (const auto& [name, value] : llvm::reverse(function.defaults)) {
    if (!value.is_unknown()) continue;
    const std::string& why = value.as<Object>()->unknown;
    needs.push_back({name, why});
    if (unread.ends_with("\n" + why)) unread.remove_suffix(why.size() + 1);
  }
  if (!unread.empty()) needs.push_back({"its configs", std::string(unread.substr(1))});
}

/// The launch can give the values that these would.
void walk_callbacks(const Value& decorated, std::vector<Need>& needs) {
  const auto walk = [&](const Value& function, std::string what) {
    try {
      Walk(needs).callback(function);
    } catch (const Error& fault) {
      needs.push_back({std::move(what), fault.what()});
    }
  };
  for (Value layer = decorated; layer.is<Instance>(); layer = Value(*layer.as<Instance>()->attributes.find("fn"))) {
    const Names& settings = layer.as<Instance>()->attributes;
    const Value* heuristics = settings.find("values");
    if (heuristics && heuristics->is<Dict>()) {
      for (const auto& [name, function] : Dict::Entries(heuristics->as<Dict>()->entries()))
        walk(function, format_value(name));
    }
    if (const Value* prune = settings.find("early_config_prune")) walk(*prune, "its configs");
  }
}

void walk_body(const Function& function, const detail::Definition& definition, std::vector<Need>& needs) {
  Names arguments;
  for (const detail::Parameter& parameter : definition.parameters) {
    const bool is_constant = parameter.kind == detail::ParameterKind::constant;
    arguments.set(parameter.name, sketch(is_constant ? Sketch::anything : Sketch::argument));
  }
  // Rehearsals and helpers with settled arguments trace into a function that is thrown away.
  ir::Function scrap{definition.name, definition.location};
  const Trace trace(scrap);
  const Call call(definition.location);
  ++evaluator().trace;
  Walk(needs).kernel(function, std::move(arguments));
}

}  // namespace

Verdict check_kernel(const std::shared_ptr<Evaluator>& owner, const JitFunction& kernel,
                     const std::function<void(detail::Definition)>& accept) {
  const Evaluator::Use afresh(*owner);
  Verdict verdict;
  try {
    const Function& function = *wrapped_function(known(kernel.decorated));
    const detail::Definition definition = define_kernel(owner, kernel.decorated);
    walk_body(function, definition, verdict.needs);
    if (kernel.maker) verdict.needs.push_back(need_maker(kernel));
    if (!kernel.maker) note_unread(function, definition.unread, verdict.needs);
    walk_callbacks(kernel.decorated, verdict.needs);
    accept(definition);
  } catch (const Error& fault) {
    return {fault.what()};
  }
  return verdict;
}

}  // namespace tegula::python

// Reading and writing names.
#include <algorithm>

#include "dsl/python/evaluator/evaluator.h"
#include "dsl/python/evaluator/operators.h"
#include "dsl/python/evaluator/syntax_walk.h"
#include "dsl/python/evaluator/touches.h"

namespace tegula::python {
namespace {

/// How much of a long chain of reasons is kept: its end, which has the first cause.
constexpr std::size_t longest_reason = 4000;

bool is_declared(std::string_view name, Syntax as) {
  return std::ranges::any_of(frame().declarations, [&](const Node* declaration) {
    charge(declaration->children.size());
    return declaration->kind == as && std::ranges::count(declaration->children, name, &Node::text) > 0;
  });
}

Value* find_local(Scope* scope, std::string_view name) {
  for (; scope; scope = scope->outer.get()) {
    if (Value* found = scope->names.find(name)) return found;
  }
  return nullptr;
}

std::optional<Value> find_global(Module& module, std::string_view name) {
  if (std::optional<Value> found = module.find_global(name)) return found;
  if (std::optional<Value> found = evaluator().importer.import("builtins").as<Module>()->find_attribute(name))
    return found;
  // A function may be called, to find one global, before a statement that would have run by then.
  return frame().kind == Frame::Kind::module ? std::nullopt : module.find_final(name);
}

/// Says where an unknown global is needed, and how to supply it.
Value explain_need(const Module& module, std::string_view name, std::string_view why) {
  const std::string need = message_here(sformat(
      "{0} is needed here, but cannot be evaluated. Give its value with --global {1}=VALUE or LoadOptions::globals",
      name, evaluator().importer.full_name(module, name)));
  if (why.size() > longest_reason) why.remove_prefix(why.find('\n', why.size() - longest_reason) + 1);
  return make_unknown(sformat("{}\n{}", need, why));
}

void unpack(const Node& targets, const Value& value) {
  Values items = items_of(value);
  // Triton lets a tuple be longer than its targets.
  if (frame().is_jit() && !has_any(targets, {Syntax::starred}))
    items.resize(std::min(items.size(), targets.children.size()));
  const std::optional<Values> parts = distribute(targets, items);
  if (!parts) raise_error("ValueError", "cannot unpack {} values into {}", items.size(), targets.children.size());
  for (std::size_t i = 0; i < parts->size(); ++i)
    assign(targets[i].kind == Syntax::starred ? targets[i][0] : targets[i], (*parts)[i]);
}

}  // namespace

std::optional<Values> distribute(const Node& targets, Values items) {
  const auto star = std::ranges::find(targets.children, Syntax::starred, &Node::kind);
  const std::ptrdiff_t spare = std::ssize(items) + 1 - std::ssize(targets.children);
  if (star == targets.children.end() ? spare != 1 : spare < 0) return std::nullopt;
  if (star == targets.children.end()) return items;
  const auto first = items.begin() + (star - targets.children.begin());
  Value rest = make_list({first, first + spare});
  items.insert(items.erase(first, first + spare), std::move(rest));
  return items;
}

Value read_name(std::string_view name) {
  Frame& here = frame();
  if (const Value* local = is_declared(name, Syntax::global) ? nullptr : find_local(here.scope.get(), name))
    return *local;
  const std::optional<Value> global = find_global(here.module, name);
  if (!global && truth(call(evaluator().builtin("_is_left_out"), {{std::string(name)}}))) {
    give_up("the reader does not have the builtin {}", name);
  }
  if (!global) raise_error("NameError", "the name '{}' is not defined", name);
  if (!global->is_unknown() || here.module.is_stand_in) return *global;
  return explain_need(here.module, name, global->as<Object>()->unknown);
}

void write_name(std::string_view name, Value value) {
  Frame& here = frame();
  if (!here.scope || is_declared(name, Syntax::global)) return here.module.bind(name, std::move(value));
  Value* outer = is_declared(name, Syntax::nonlocal) ? find_local(here.scope->outer.get(), name) : nullptr;
  if (!outer) return here.scope->names.set(name, std::move(value));
  *outer = std::move(value);
}

void assign(const Node& target, const Value& value) {
  const Step step(target);
  if (target.kind == Syntax::name) return write_name(target.text, value);
  if (target.kind == Syntax::tuple || target.kind == Syntax::list) return unpack(target, value);
  if (frame().is_jit()) give_up("Triton code can assign only to names. Use tl.where or tl.store to change elements");
  const Value object = evaluate(target[0]);
  if (target.kind == Syntax::attribute) return set_attribute(object, target.text, value);
  set_item(object, evaluate(target[1]), value);
}

void forget(const Node& statement, const std::string& why) {
  // The statement may have used up its steps.
  const std::int64_t steps = std::exchange(evaluator().progress.steps, 0);
  const auto spoil = [&](std::string_view name, bool even_an_instance) {
    const Value object = attempt([&] { return read_name(name); });
    const bool is_tuple = object.is<Sequence>() && object.as<Sequence>()->kind == Sequence::Kind::tuple;
    if (object.is<Dict>() || (object.is<Sequence>() && !is_tuple) || (even_an_instance && object.is<Instance>())) {
      object.as<Object>()->unknown = why;
    }
  };
  const Touches touches(statement);
  for (const std::string_view name : touches.changed) spoil(name, true);
  for (const std::string_view name : touches.handed_over) spoil(name, false);
  for (const std::string_view name : touches.bound) write_name(name, make_unknown(why));
  evaluator().progress.steps = steps;
  evaluator().progress.skipped = why;
}

bool is_constexpr(const Node& annotation) {
  if (annotation.is_absent()) return false;
  const std::string_view text = frame().source.text_of(annotation);
  return text.find("constexpr") != std::string_view::npos ||
         attempt([&] {
           return evaluate(annotation);
         }).is_same(evaluator().stand_in("triton.language.core", "constexpr"));
}

}  // namespace tegula::python

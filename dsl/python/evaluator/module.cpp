#include "dsl/python/evaluator/module.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>

#include <algorithm>

#include "dsl/python/evaluator/evaluator.h"
#include "dsl/python/evaluator/syntax_walk.h"
#include "dsl/python/evaluator/touches.h"
#include "dsl/python/syntax/parser.h"

namespace tegula::python {
namespace {

struct PendingImport : Object {
  const Node* statement = nullptr;
  const Node* alias = nullptr;
  /// Within a circle of imports the name is not bound yet, as in Python.
  bool has_started = false;
};

/// A run that starts above this depth is not to blame for passing the limit.
constexpr int shallow_depth = limits::depth / 4;
/// Each statement that runs out of steps leaves the later ones a quarter as many, so that many such do not add up.
constexpr std::int64_t least_allowance = limits::steps / 256;

bool can_change(const Value& value) {
  const Step step;
  if (const auto* module = value.as<Module>()) return !module->is_stand_in && !module->is_absent;
  const auto* tuple = value.as<Sequence>();
  if (tuple && tuple->kind == Sequence::Kind::tuple) return std::ranges::any_of(tuple->items, can_change);
  const Function* function = wrapped_function(value);
  return function ? !function->is_jit && function->closure : value.is<Object>() && !value.is_unknown();
}

/// Whether nothing that came before the statement matters to the name.
bool surely_binds(const Node& statement, std::string_view name) {
  if (statement.kind == Syntax::function || statement.kind == Syntax::class_) return statement.text == name;
  const bool is_plain = statement.kind == Syntax::assign || statement.kind == Syntax::annotated ||
                        statement.kind == Syntax::import || statement.kind == Syntax::import_from;
  return is_plain && Touches(statement).bound.contains(name);
}

bool is_exported(const Value& module, std::string_view name) {
  if (!module.is<Module>() || name.starts_with('_')) return !name.starts_with('_');
  const std::optional<Value> all = module.as<Module>()->find_final("__all__");
  if (!all || all->is_unknown()) return !name.starts_with('_');
  return std::ranges::any_of(items_of(*all), [&](const Value& listed) { return equal(listed, std::string(name)); });
}

}  // namespace

void Module::read(std::string path, std::string_view bytes) {
  source_ = std::make_unique<Source>(std::move(path), bytes);
  tree_ = parse_module(*source_);
  statements_.resize(tree_.children.size());
  relevance_ = Relevance(tree_);
}

void Module::run(std::size_t place) {
  if (std::exchange(statements_[place].has_started, true)) return;
  const Frame running(Frame::Kind::module, *this, *source_);
  running_.push_back(place);
  Evaluator& owner = evaluator();
  const Progress afresh{.allowed = is_stand_in ? limits::steps : owner.allowance};
  auto leave = llvm::make_scope_exit([&, outer = std::exchange(owner.progress, afresh)]() mutable {
    running_.pop_back();
    if (owner.progress.steps > owner.progress.allowed) owner.allowance = std::max(owner.allowance / 4, least_allowance);
    owner.progress = std::move(outer);
  });
  try {
    execute(tree_[place]);
  } catch (const Raised& fault) {
    forget(tree_[place], fault.what());
  } catch (const Unevaluable& fault) {
    forget(tree_[place], fault.what());
  } catch (const Error& fault) {
    // It is nested too deeply.
    statements_[place].has_started = evaluator().depth < shallow_depth;
    if (!statements_[place].has_started) throw;
    forget(tree_[place], fault.what());
  }
}

std::optional<Value> Module::find_in(std::size_t place, std::string_view global) {
  if (const Value* bound = statements_[place].bindings.find(global)) {
    Value value = *bound;
    auto* pending = value.as<PendingImport>();
    if (!pending) return value;
    if (std::exchange(pending->has_started, true)) return std::nullopt;
    const auto finish = llvm::make_scope_exit([&] { pending->has_started = false; });
    const Frame running(Frame::Kind::module, *this, *source_);
    Value imported = attempt([&] { return import_alias(*pending->statement, *pending->alias); });
    statements_[place].bindings.set(global, imported);
    return imported;
  }
  const Values stars = statements_[place].stars;
  for (const Value& star : llvm::reverse(stars)) {
    if (std::optional<Value> found = find_through(star, global)) return found;
  }
  return std::nullopt;
}

std::optional<Value> Module::find_through(const Value& star, std::string_view global) {
  const Step step;
  auto* module = star.as<Module>();
  if (!is_exported(star, global)) return std::nullopt;
  if (!module || module->is_stand_in) {
    std::optional<Value> found;
    attempt([&] { return found = python::find_attribute(star, global), Value(); });
    return found && !found->is_unknown() ? found : std::nullopt;
  }
  // Modules may import `*` from each other, so a search follows each such import once.
  const auto [search, is_outermost] = evaluator().stars_followed.try_emplace(global);
  const auto finish = llvm::make_scope_exit([entry = search, is_over = is_outermost] {
    if (is_over) evaluator().stars_followed.erase(entry);
  });
  if (!search->second.emplace(this, module).second) return std::nullopt;
  std::optional<Value> found = module->find_final(global);
  if (found) search->second.erase({this, module});
  return found;
}

void Module::run_all(const Relevance::Places& places, std::size_t end) {
  // In a circle of imports, what follows a statement that is under way must wait for it.
  if (!running_.empty()) end = std::min(end, std::ranges::min(running_));
  for (auto place = places.begin(); place != places.end() && *place < end; ++place) run(*place);
}

std::optional<Value> Module::find_before(std::string_view global, std::size_t end) {
  if (const Value* replaced = replaced_.find(global)) return *replaced;
  if (!is_stand_in) run_all(relevance_.outward(), end);
  Relevance::Places places;
  for (const std::string_view key : {global, std::string_view("*")}) {
    places.insert(relevance_.binding(key).begin(), relevance_.binding(key).lower_bound(end));
  }
  const auto last_sure =
      llvm::find_if(llvm::reverse(places), [&](std::size_t place) { return surely_binds(tree_[place], global); });
  const auto first = last_sure.base() == places.begin() ? places.begin() : std::prev(last_sure.base());
  std::for_each(first, places.end(), [&](std::size_t place) { run(place); });

  if (!running_.empty() && running_.back() + 1 == end) places.insert(running_.back());
  for (const std::size_t place : llvm::reverse(places)) {
    run(place);
    std::optional<Value> found = find_in(place, global);
    if (found && !is_stand_in && can_change(*found)) run_all(relevance_.sharing(global), end);
    if (found) return found;
  }
  if (global == "__name__") return name;
  if (global == "__file__" && source_) return source_->path();
  return std::nullopt;
}

std::optional<Value> Module::find_global(std::string_view global) {
  return running_.empty() ? find_final(global) : find_before(global, running_.back() + 1);
}

std::optional<Value> Module::find_final(std::string_view global) {
  const auto settled = finals_.find(global);
  if (settled != finals_.end()) return settled->second;
  const Step step;
  std::optional<Value> found = natives.empty() ? find_before(global, statements_.size()) : find_native(global);
  // A name that is missing may yet come from an import that is under way.
  const bool has_open_stars = !is_stand_in && !relevance_.binding("*").empty();
  const bool is_settled = found || (!has_open_stars && relevance_.binding(global).empty());
  if (is_settled && running_.empty()) finals_.emplace(global, found);
  return found;
}

std::optional<Value> Module::find_native(std::string_view function) {
  const auto native = std::ranges::find(natives, function, &Native::name);
  if (native == natives.end()) return std::nullopt;
  Value made = evaluator().evaluate_text(sformat("lambda {}: None", native->parameters), *this);
  made.as<Function>()->name = function;
  made.as<Function>()->native = &*native;
  return made;
}

std::optional<Value> Module::find_attribute(std::string_view attribute) {
  if (std::optional<Value> found = find_final(attribute)) return found;
  if (is_stand_in) {
    if (std::optional<Value> found = find_final(std::string(attribute) + "_")) return found;
  }
  if (std::optional<Value> found = evaluator().importer.find_submodule(*this, attribute)) return found;
  if (const std::optional<Value> fallback = find_final("__getattr__")) {
    Value found = call(*fallback, {{std::string(attribute)}});
    // A stand-in always gives the same answer.
    if (is_stand_in) finals_[std::string(attribute)] = found;
    return found;
  }
  if (is_absent || (is_stand_in && natives.empty() && !find_final("_complete")))
    give_up("the reader does not know {}.{}", name, attribute);
  return std::nullopt;
}

void Module::check_imports() {
  if (is_stand_in || !source_ || std::exchange(is_checked_, true)) return;
  const Frame running(Frame::Kind::module, *this, *source_);
  auto undo = llvm::make_scope_exit([&] { is_checked_ = false; });
  for (const Node& statement : tree_.children) {
    if (statement.kind == Syntax::import || statement.kind == Syntax::import_from) check_import(statement);
  }
  undo.release();
}

void Module::bind(std::string_view global, Value value) {
  if (!running_.empty()) return statements_[running_.back()].bindings.set(global, std::move(value));
  if (!replaced_.find(global)) finals_[std::string(global)] = std::move(value);
}

void Module::bind_import(const Node& statement, const Node& alias) {
  const auto pending = std::make_shared<PendingImport>();
  pending->statement = &statement;
  pending->alias = &alias;
  bind(bound_name(alias), pending);
}

void Module::bind_star(const Value& module) { statements_[running_.back()].stars.push_back(module); }

void Module::clear() {
  statements_.clear();
  replaced_ = {};
  finals_.clear();
}

const Node* Module::last_binding(std::string_view global) const {
  for (const std::size_t place : llvm::reverse(relevance_.binding(global))) {
    if (Touches(tree_[place]).bound.contains(global)) return &tree_[place];
  }
  return nullptr;
}

std::string Module::public_name(std::string_view defined) const {
  if (is_stand_in && defined.ends_with('_') && !defined.ends_with("__")) defined.remove_suffix(1);
  return std::string(defined);
}

}  // namespace tegula::python

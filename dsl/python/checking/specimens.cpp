#include "dsl/python/checking/specimens.h"

#include <algorithm>

#include "dsl/python/evaluator/evaluator.h"
#include "dsl/python/survey.h"

namespace tegula::python {
namespace {

Value specimens(std::string_view maker) { return call(evaluator().stand_in("_specimens", maker)); }

bool any_has(std::string_view maker, std::string_view name) {
  return std::ranges::any_of(items_of(specimens(maker)), [&](const Value& specimen) {
    return !attempt([&] { return attribute(specimen, name); }).is_unknown();
  });
}

/// What a rehearsal gets for an argument, or nothing if it is to use its own default.
std::optional<Value> stand_for(const Value& argument, const Value& otherwise) {
  const Step step;
  const std::optional<Sketch> kind = sketch_of(argument);
  const bool may_be_constant = otherwise.is<std::string>() || otherwise.is<DType>();
  if (kind == Sketch::tensor || (kind == Sketch::argument && !may_be_constant)) return specimens("scalar");
  if (kind || argument.is<None>()) return std::nullopt;
  if (is_settled(argument)) return argument;
  Values items;
  for (const Value& item : items_of(argument)) items.push_back(stand_for(item, 1).value_or(1));
  return make_tuple(std::move(items));
}

}  // namespace

Value attribute_of(Sketch kind, std::string_view name, bool is_called) {
  if (kind == Sketch::anything || frame().module.is_stand_in) return sketch(Sketch::anything);
  if (!frame().is_strict) {
    if (any_has("on_host", name)) return sketch(Sketch::value);
    give_up("the reader knows no '{}' of an argument. It has a tensor's shape and dtype, but not its elements", name);
  }
  const Value* member = find_member(evaluator().stand_in("triton.language.core", "tensor"), name);
  if (member && !member->is<Function>()) return sketch(Sketch::value);
  // It may be a field of a named tuple.
  if (kind == Sketch::argument && !is_called) return sketch(Sketch::anything);
  if (kind != Sketch::tensor && (any_has("constants", name) || any_has("windows", name))) return sketch(Sketch::value);
  const Value found = attribute(specimens("scalar"), name);
  return found.is<Method>() ? make_method(found.as<Method>()->function, sketch(Sketch::tensor)) : found;
}

void check_has_items(const Value& value) {
  if (sketch_of(value) == Sketch::tensor) give_up("cannot iterate over a tensor");
}

void check_host_call(const Value& callee, const Values& arguments) {
  if (arguments.empty() || sketch_of(arguments[0]) != Sketch::tensor) return;
  const Meaning meaning = meaning_of(callee);
  if (meaning.kind != Meaning::Kind::builtin) return;
  constexpr std::string_view others[] = {"int", "float", "sum", "triton.next_power_of_2"};
  if (meaning.name.starts_with("math.") || std::ranges::count(others, meaning.name) > 0)
    give_up("this function is Python's and needs a compile-time value, but gets a tensor");
}

void rehearse(std::string_view name, const Function& function, const Names& arguments) {
  const std::optional<Value> rehearsal =
      find_attribute(evaluator().importer.import("_specimens"), "try_" + std::string(name));
  if (!rehearsal) return;
  Passed passed;
  for (const auto& [parameter, otherwise] : rehearsal->as<Function>()->defaults) {
    const Value& argument = *arguments.find(parameter);
    const Value* usual = function.defaults.find(parameter);
    if (usual && usual->is_same(argument)) continue;
    if (const std::optional<Value> specimen = stand_for(argument, otherwise)) passed.keywords.set(parameter, *specimen);
  }
  if (passed.keywords.begin() != passed.keywords.end()) call(*rehearsal, std::move(passed));
}

}  // namespace tegula::python

// Names, types and declarations of C++ variables.
#include <llvm/ADT/STLExtras.h>

#include "dsl/python/evaluator/touches.h"
#include "dsl/python/porting/translator.h"

namespace tegula::python::porting {

const Translator::Declared* Translator::find_declared(const std::string& name) const {
  const auto found = std::ranges::find(scope_, name, &Declared::name);
  return found == scope_.end() ? nullptr : &*found;
}

std::string Translator::fresh(const std::string& stem, bool is_own) const {
  for (int number = 1;; ++number) {
    charge(steps_a_node);
    const std::string name = spell_name(stem, number);
    const bool is_anothers = !(is_own && number == 1) && variables_.has_name(name);
    if (!is_anothers && !find_declared(name) && !unit_.is_variable(name) && !learned_.called.contains(name))
      return name;
  }
}

std::string Translator::add_name(const Variable& variable, const Type& type, bool is_reusable) {
  const std::string name = fresh(variable.name, variable.parameter || !variable.definitions.empty());
  scope_.push_back({variable.name, name, type, traced_depth_, is_reusable});
  locals_.insert(name);
  unit_.note_local(name);
  if (!variable.definitions.empty()) names_[&variable] = name;
  return name;
}

Type Translator::learn(const Variable& variable, const Type& type) {
  Type& held = learned_.types.try_emplace(&variable, type).first->second;
  if (const std::optional<Type> both = join(held, type)) return held = *both;
  if (type.is(Kind::function) && held.is(Kind::function) && held.closure->function.is_same(type.closure->function))
    return held;
  if (variable.parameter && type.is(Kind::tensor) && materialized(held).is(Kind::tensor)) {
    learned_.replaced.try_emplace(&variable, false);
    return held = tensor();
  }
  give_up("{} may be {} or {} where it is used, and no C++ type holds both", variable.name, held, type);
}

Type Translator::type_of(const Variable& variable) const {
  const auto found = learned_.types.find(&variable);
  return found == learned_.types.end() ? tensor() : found->second;
}

void Translator::declare(const Variable& variable, const std::optional<Code>& value) {
  const Type type = type_of(variable);
  if (type.is(Kind::none) || type.is(Kind::function)) return;
  // Assigning to a name ends the life of all that it held, so an earlier variable of that name is free.
  const auto earlier = llvm::find_if(llvm::reverse(scope_), [&](const Declared& each) {
    return each.own_name == variable.name && each.is_reusable && spell(each.type) == spell(type) &&
           (type.is(Kind::tensor) || each.traced_depth == traced_depth_);
  });
  if (earlier != scope_.rend()) {
    names_[&variable] = earlier->name;
    if (value) emit(sformat("{} = {};", earlier->name, convert(*value, type).text));
    return;
  }
  const bool is_run_time = type.is(Kind::tensor) || type.is(Kind::block_pointer) || type.is(Kind::descriptor);
  const bool is_const =
      (type.is_host() || spell(type) == "tl::Shape") && is_jit(function_) && value && variable.definitions.size() == 1;
  const std::string start = value ? " = " + convert(*value, type).text : type.is_number() ? "{}" : "";
  const std::string name = add_name(variable, type, !is_const && !type.is(Kind::arguments));
  emit(sformat("{}{} {}{};", is_const ? "const " : "",
               is_run_time && value && value->is(type.kind) ? "auto" : spell(type), name, start));
  if (!is_run_time) scope_.back().statement = lines_.back().code;
}

Code Translator::named(const Code& value, const std::string& stem) {
  if (value.is(Kind::nothing)) return emit(value.text + ";"), Code();
  if (value.is(Kind::either))
    return distribute({value}, [&](const Codes& side) { return alone([&] { return named(side[0], stem); }); });
  const std::string name = add_name({stem}, value.type, false);
  emit(sformat("const {} {} = {};", value.type.is_host() ? spell(value.type) : "auto", name,
               exactly(value, value.type).text));
  scope_.back().statement = lines_.back().code;
  return {value.type, name};
}

Code Translator::repeatable(const Code& sequence, const std::string& stem) {
  return sequence.is_simple() || sequence.is_display() ? sequence : named(sequence, stem);
}

Code Translator::destination(const Node& expression, const Type& type, const std::string& stem) {
  const Node& statement = *statement_;
  const bool is_assigned = statement.kind == Syntax::assign && statement.children.size() == 2 &&
                           &statement[0] == &expression && statement[1].kind == Syntax::name;
  if (const Variable* variable = is_assigned && stored(type) == type ? variables_.find(statement[1]) : nullptr) {
    // A list that is built item by item must start empty.
    const bool is_new = std::ranges::count(scope_, variable->name, &Declared::own_name) == 0;
    if ((is_new || type.is(Kind::tensor)) && !variable->parameter && spell(learn(*variable, type)) == spell(type)) {
      if (!names_.contains(variable)) declare(*variable, std::nullopt);
      return {type, names_.at(variable)};
    }
  }
  const std::string name = add_name({stem}, type, false);
  emit(sformat("{} {}{};", spell(type), name, type.is_number() ? "{}" : ""));
  return {type, name};
}

Code Translator::read(const Variable& variable, const Node& use) {
  if (variables_.sees_only_parameter(use)) return parameter_codes_.at(&variable);
  const Type type = type_of(variable);
  if (type.is(Kind::none)) return literal(None());
  if (type.is(Kind::function)) return {type, {}};
  if (!names_.contains(&variable)) give_up("{} has no value here", variable.name);
  Code code{type, names_.at(&variable)};
  const auto replaced = learned_.replaced.find(&variable);
  if (replaced == learned_.replaced.end() || replaced->second) return code;
  // The parameter stays a compile-time value on the paths that do not assign to it.
  return choose(port_comparison("is not", code, literal(None())), code, parameter_codes_.at(&variable));
}

}  // namespace tegula::python::porting

#include <llvm/ADT/STLExtras.h>

#include "dsl/python/evaluator/touches.h"
#include "dsl/python/porting/translator.h"

namespace tegula::python::porting {
namespace {

bool is_list_of_targets(const Node& node) { return node.kind == Syntax::tuple || node.kind == Syntax::list; }

/// Whether a traced loop or branch can carry it.
bool is_carried(const Type& type) {
  if (type.is(Kind::tuple)) return llvm::all_of(type.items, is_carried);
  return type.is(Kind::tensor) || type.is(Kind::block_pointer) || type.is(Kind::descriptor);
}

/// Whether `a, b = x, y` is the same as `a = x; b = y`.
bool may_go_in_turn(const Node& targets, const Node& values) {
  if (!is_list_of_targets(values) || values.children.size() != targets.children.size() ||
      has_any(values, {Syntax::starred}))
    return false;
  for (std::size_t i = 0; i < targets.children.size(); ++i) {
    for (const std::string_view name : Touches::of_target(targets[i])) {
      const auto reads_it = [&](const Node& later) { return Touches(later).mentioned.contains(name); };
      if (llvm::any_of(llvm::drop_begin(values.children, i + 1), reads_it)) return false;
    }
  }
  return true;
}

}  // namespace

Type Translator::stored(const Type& type) const {
  if (type.is(Kind::nothing)) give_up("this gives no value");
  if (type.is(Kind::tensor_type)) return {Kind::dtype};
  if (is_jit(function_) && (type.is(Kind::shape) || type.is(Kind::constants)))
    give_up("assigning this makes its numbers run-time values. Annotate the name with tl.constexpr");
  return as_array(is_jit(function_) ? materialized(type) : type);
}

void Translator::assignment(const Node& node) {
  if (node.kind == Syntax::annotated) {
    if (!node[2].is_absent()) assign(node[0], expression(node[2]), is_annotated_constant(function_, node[1]));
    return;
  }
  if (node.children.size() == 2 && is_list_of_targets(node[1]) && may_go_in_turn(node[1], node[0])) {
    for (const auto& [target, value] : llvm::zip(node[1].children, node[0].children)) {
      accesses_.clear();
      assign(target, expression(value));
    }
    return;
  }
  Code value = expression(node[0]);
  for (const Node& target : llvm::drop_begin(node.children)) {
    const bool is_last = &target == &node.children.back();
    if (!is_last && target.kind != Syntax::name) value = named(value, "value");
    assign(target, value);
    const Variable* variable = variables_.find(target);
    if (!is_last && !value.is_simple() && variable && names_.contains(variable))
      value = {type_of(*variable), names_.at(variable)};
  }
}

void Translator::augmented(const Node& node) {
  if (node[0].kind != Syntax::name) give_up("Triton code can assign only to names");
  const Variable* before = variables_.find(node);
  const Code old = before ? read(*before, node) : global(node[0]);
  const Code change = expression(node[1]);
  const Code value = arithmetic(node.text, old, change);
  const std::size_t first = lines_.size();
  assign(node[0], value);
  const std::string symbol = node.text == "//" ? "/" : node.text;
  const bool is_plain = old.is(Kind::tensor) && lines_.size() == first + 1 &&
                        lines_.back().code == sformat("{} = {};", old.text, infix({}, old, symbol, change).text);
  if (is_plain) lines_.back().code = sformat("{} {}= {};", old.text, symbol, change.text);
}

void Translator::assign(const Node& target, const Code& value, bool is_constexpr) {
  const Step step(target);
  if (is_list_of_targets(target)) return unpack(target, value);
  if (target.kind != Syntax::name) give_up("the porter can assign only to names");
  if (is_constexpr && value.is(Kind::either))
    give_up("this is a tensor or a compile-time number, and no C++ type holds both");
  const Variable& variable = *variables_.find(target);
  const Type type =
      learn(variable, is_constexpr && !value.is(Kind::tensor_type) ? as_array(value.type) : stored(value.type));
  if (learned_.replaced.contains(&variable) && traced_depth_ > 0) learned_.replaced[&variable] = true;
  const bool is_rebuilt = value.is(Kind::tuple) && spell(value.type) != spell(type);
  const Code given = is_rebuilt ? repeatable(value) : value;
  if (!names_.contains(&variable)) return declare(variable, given);

  const std::string& name = names_.at(&variable);
  if (given.text == name) return;
  const bool is_outside = find_declared(name) && find_declared(name)->traced_depth < traced_depth_;
  if (is_outside && type.is(Kind::tensors)) {
    // Copying assigns to each item, where moving would swap them for others.
    return emit(sformat("{} = {};", name, named(exactly(given, type), "next").text));
  }
  if (is_outside && !is_carried(type))
    give_up("{} is {}, which a run-time loop or branch cannot change", variable.name, type);
  emit(sformat("{} = {};", name, convert(given, type).text));
}

/// With a structured binding or with std::tie, if the types allow it.
bool Translator::unpack_at_once(const Node& targets, const Code& value) {
  if (!value.type.is_tuple_of(Kind::tensor) || value.type.items.size() != targets.children.size()) return false;
  std::vector<const Variable*> variables;
  for (const auto& [target, item] : llvm::zip(targets.children, value.type.items)) {
    const Variable* variable = target.kind == Syntax::name ? variables_.find(target) : nullptr;
    if (!variable || !learn(*variable, item).is(Kind::tensor) || learned_.replaced.contains(variable)) return false;
    variables.push_back(variable);
  }
  const auto is_new = [&](const Variable* variable) {
    return std::ranges::count(scope_, variable->name, &Declared::own_name) == 0 &&
           std::ranges::count(variables, variable->name, &Variable::name) == 1;
  };
  if (llvm::all_of(variables, is_new)) {
    const auto add = [&](const Variable* variable) { return add_name(*variable, tensor(), true); };
    emit(sformat("auto [{}] = {};", joined(variables, add), value.text));
    for (Declared& each : llvm::drop_begin(scope_, scope_.size() - variables.size()))
      each.statement = lines_.back().code;
    return true;
  }
  if (value.type.is_array) return false;
  for (const Variable* variable : variables) {
    if (!names_.contains(variable)) declare(*variable, std::nullopt);
  }
  const auto name_of = [&](const Variable* variable) { return names_.at(variable); };
  emit(sformat("std::tie({}) = {};", joined(variables, name_of),
               value.is_display() ? braced({}, value.parts, "std::tuple").text : value.text));
  return true;
}

void Translator::unpack(const Node& targets, const Code& value) {
  if (has_any(targets, {Syntax::starred})) give_up("the porter cannot unpack into a starred name");
  if (unpack_at_once(targets, value)) return;
  const Code sequence = value.is(Kind::constant) ? convert(value, {Kind::constants}) : value;
  if (!sequence.type.is_sequence()) give_up("this unpacks {}", value.type);
  // The targets may be among what the items are made of.
  const auto is_target = [&](std::string_view name) {
    return is_read_in(sequence.text, spell_name(std::string(name)));
  };
  const bool is_safe = (sequence.is_simple() || sequence.is_display()) &&
                       llvm::none_of(Touches::of_target(targets), is_target) &&
                       llvm::none_of(scope_, [&](const Declared& each) {
                         return each.name != each.own_name && is_read_in(sequence.text, each.name);
                       });
  const Code whole = is_safe ? sequence : named(sequence, "items");
  Codes parts = whole.is(Kind::tuple) ? items_in(whole) : Codes();
  for (std::size_t i = 0; !whole.is(Kind::tuple) && i < targets.children.size(); ++i)
    parts.push_back(member(item_of(whole.type), whole, sformat("at({})", i)));
  if (parts.size() < targets.children.size())
    give_up("cannot unpack {} values into {}", parts.size(), targets.children.size());
  for (const auto& [target, part] : llvm::zip(targets.children, parts)) assign(target, part);
}

}  // namespace tegula::python::porting

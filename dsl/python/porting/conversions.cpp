#include "dsl/python/porting/conversions.h"

#include <llvm/ADT/STLExtras.h>

namespace tegula::python::porting {
namespace {

[[noreturn]] void refuse(const Code& code, std::string_view wanted) {
  give_up("this needs {}, but gets {}", wanted, code.type);
}

Code read_constant(const Code& constant, const Type& as) {
  return member(as, constant, sformat("as<{}>()", spell(as)));
}

Code convert_tuple(const Code& tuple, const Type& to) {
  const bool is_fixed = to.is(Kind::tuple);
  if (!to.is_sequence() || (is_fixed && to.items.size() != tuple.type.items.size())) refuse(tuple, to_string(to));
  if (!tuple.is_display() && spell(tuple.type) == spell(to)) return tuple;
  Codes items = items_in(tuple);
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Type& wanted = is_fixed ? to.items[i] : item_of(to);
    // Braces around one item would be taken for a copy of it.
    items[i] = wanted.is_sequence() ? exactly(items[i], wanted) : convert(items[i], wanted);
  }
  return braced(to, items);
}

bool may_be_operand(const Type& type) {
  return type.is_number() || type.is(Kind::none) || type.is(Kind::constant) || type.is(Kind::tensor) ||
         type.is(Kind::either);
}

}  // namespace

Code convert(const Code& code, const Type& to) {
  if (code.is(Kind::tuple)) return convert_tuple(code, to);
  if (code.is(to.kind)) return code;
  if (code.is(Kind::argument)) return convert(as_value(code), to);
  if (code.is(Kind::either) && to.is(Kind::tensor)) {
    // One side is sure to be a Tensor, and the other then converts to one.
    const auto side = [&](int i) { return code.parts[i].type.is_host() ? code.parts[i] : convert(code.parts[i], to); };
    return ternary(to, code.parts[0], side(1), side(2));
  }
  if (to.is(Kind::tensor) && may_be_operand(code.type)) return code;
  if (to.is(Kind::constant) && code.type.is_host()) return code;
  if (to.is_number() && code.type.is_whole()) return code;
  if (code.is(Kind::constant) && (to.is_host() || to.is(Kind::constants))) return read_constant(code, to);
  if (code.is(Kind::constants) && to.is(Kind::constant)) return code;
  if (code.is(Kind::tensor_type) && to.is(Kind::dtype)) return member(to, code, "dtype()");
  if (code.is(Kind::none) && (to.is(Kind::block_pointer) || to.is(Kind::descriptor))) return braced(to, {}, spell(to));
  if (code.is(Kind::text) && to.is(Kind::dtype)) raise_error("TypeError", "{} is no dtype of NVIDIA's GPUs", code.text);
  refuse(code, to_string(to));
}

Code exactly(const Code& code, const Type& to) {
  Code converted = convert(code, to);
  if (converted.text.starts_with('{')) return {to, spell(to) + converted.text};
  const bool is_pointer_to_text = converted.is(Kind::text) && converted.text.ends_with('"');
  return converted.is(to.kind) && !is_pointer_to_text ? converted : call_of(to, spell(to), {converted});
}

Code as_number(const Code& code, Kind kind) {
  if (code.type.is_whole() || (code.is(Kind::real) && kind == Kind::real)) return code;
  if (code.is(Kind::tensor) || code.is(Kind::either))
    give_up("this needs a compile-time number, but gets a tensor. Annotate it with tl.constexpr where it is assigned");
  if (code.is(Kind::argument) && kind == Kind::integer) return braced(wide_integer(), {&code, 1}, "std::int64_t");
  return convert(code, kind == Kind::integer ? wide_integer() : Type{kind});
}

Code as_int(const Code& code) {
  if (code.is(Kind::constant)) return read_constant(code, {Kind::integer});
  const Code number = as_number(code);
  return number.type.is_wide ? call_of({Kind::integer}, "static_cast<int>", {number}) : number;
}

Code as_operand(const Code& code) {
  if (!may_be_operand(code.type)) refuse(code, "a tensor or a number");
  return code;
}

Code as_condition(const Code& code) {
  const Type flag{Kind::boolean};
  if (code.is(Kind::boolean) || code.is(Kind::tensor)) return code;
  if (code.is(Kind::either)) return choose(code.parts[0], as_condition(code.parts[1]), as_condition(code.parts[2]));
  if (code.known && !code.type.is_number()) return literal(truth(*code.known));
  if (code.is(Kind::tuple)) return literal(!code.type.items.empty());
  if (code.is(Kind::constant) || code.is(Kind::argument)) return member(flag, as_value(code), "is_true()");
  if (code.is(Kind::text) || code.type.is_sequence()) return prefix(flag, "!", member(flag, code, "empty()"));
  if (!code.type.is_number()) return literal(!code.is(Kind::none));
  Code test = infix(flag, code, "!=", literal(0));
  if (code.known) test.known = truth(*code.known);
  return test;
}

Code as_value(const Code& code) { return code.is(Kind::argument) ? member({Kind::constant}, code, "value()") : code; }

Code holds(const Code& constant, std::string_view type) {
  return call_of({Kind::boolean}, sformat("std::holds_alternative<{}>", type), {member({}, constant, "variant()")});
}

Type materialized(const Type& type) {
  if (type.is_number() || type.is(Kind::constant) || type.is(Kind::either)) return tensor(type.is(Kind::real));
  Type result = type;
  for (Type& item : result.items) item = materialized(item);
  return result;
}

Codes items_in(const Code& tuple) {
  if (tuple.is_display()) return tuple.parts;
  if (!tuple.is(Kind::tuple)) refuse(tuple, "a tuple whose length is in the text");
  Codes items;
  for (const Type& item : tuple.type.items) {
    const std::size_t place = items.size();
    items.push_back(tuple.type.is_array ? Code{item, sformat("{}[{}]", parenthesized(tuple).text, place)}
                                        : call_of(item, sformat("std::get<{}>", place), {tuple}));
  }
  return items;
}

Code length_of(const Code& sequence) {
  if (sequence.is(Kind::tuple)) return literal(sequence.type.items.size());
  const bool is_sized = sequence.type.is_sequence() || sequence.is(Kind::text);
  return call_of(wide_integer(Type::Sign::not_negative), "std::ssize",
                 {is_sized ? exactly(sequence, sequence.type) : convert(sequence, {Kind::constants})});
}

Code choose(const Code& condition, const Code& then, const Code& otherwise) {
  if (const std::optional<bool> flag = condition.as_flag()) return *flag ? then : otherwise;
  if (then.is(Kind::argument) != otherwise.is(Kind::argument))
    return choose(condition, as_value(then), as_value(otherwise));
  if (then.is_display() && otherwise.is_display() && then.parts.size() == otherwise.parts.size()) {
    Codes items;
    for (auto [a, b] : llvm::zip(then.parts, otherwise.parts)) items.push_back(choose(condition, a, b));
    return display(std::move(items));
  }
  if (then.type.is_host() && then.text == otherwise.text) return then;
  const std::optional<Type> both = join(then.type, otherwise.type);
  if (both && !both->is(Kind::either)) {
    if (both->is(Kind::constant) && !then.is(Kind::constant) && !otherwise.is(Kind::constant)) {
      Code chosen = ternary(*both, condition, exactly(then, *both), otherwise);
      chosen.parts = {condition, then, otherwise};
      return chosen;
    }
    const bool is_evident = both->is_host() && !both->is(Kind::text);
    const auto side = [&](const Code& code) { return is_evident ? convert(code, *both) : exactly(code, *both); };
    return ternary(*both, condition, side(then), side(otherwise));
  }
  if (!may_be_operand(then.type) || !may_be_operand(otherwise.type))
    give_up("this is {} on one side and {} on the other, and no C++ type holds both", then.type, otherwise.type);
  const auto side = [](const Code& code) { return code.type.is_host() ? call_of({}, "Operand", {code}) : code; };
  Code either = ternary({Kind::either}, condition, side(then), side(otherwise));
  either.parts = {condition, then, otherwise};
  return either;
}

Code distribute(const Codes& operands, const std::function<Code(const Codes&)>& apply) {
  const Step step;
  for (const Code& operand : operands) charge(operand.text.size() / bytes_a_step + operand.parts.size());
  const auto either = llvm::find_if(operands, [](const Code& operand) { return operand.is(Kind::either); });
  if (either == operands.end()) return apply(operands);
  const auto with_side = [&](int side) {
    Codes settled = operands;
    settled[either - operands.begin()] = either->parts[side];
    return distribute(settled, apply);
  };
  const Code then = with_side(1);
  return choose(either->parts[0], then, with_side(2));
}

}  // namespace tegula::python::porting

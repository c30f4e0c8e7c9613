// Python's own functions, and those of `math` and `triton`, on values that depend on the arguments.
#include <llvm/ADT/STLExtras.h>

#include "dsl/python/porting/translator.h"

namespace tegula::python::porting {
namespace {

using Sign = Type::Sign;

/// A function that takes an int64 takes a launch's argument as it is.
Code as_int64(const Code& x) { return x.is(Kind::argument) ? x : as_number(x); }

std::optional<Code> of_one(std::string_view name, const Code& x) {
  const Type real{Kind::real};
  if (name == "len") return launch_method(x, "size", {literal(0)}).value_or(x.is(Kind::argument) ? x : length_of(x));
  if (name == "bool") return convert(as_condition(x), {Kind::boolean});
  if (name == "tuple" || name == "list") return x.type.is_sequence() ? std::optional(x) : std::nullopt;
  if (name == "float") return x.type.is_whole() ? call_of(real, "static_cast<double>", {x}) : as_number(x, Kind::real);
  if (name == "int") {
    return x.is(Kind::integer) ? x : call_of(wide_integer(), "static_cast<std::int64_t>", {as_number(x, Kind::real)});
  }
  // Both take a half to the even side.
  if (name == "round")
    return x.is(Kind::integer) ? x : of_one("int", call_of(real, "std::rint", {as_number(x, Kind::real)}));
  if (name == "abs" && x.is(Kind::tensor)) return call_of(x.type, "tl::abs", {x});
  if (name == "abs" && (x.is(Kind::integer) || x.is(Kind::real)))
    return call_of({x.type.kind, x.type.is_wide, Sign::not_negative}, "std::abs", {x});
  if (name == "abs") return port_extreme("max", x.type.is_host() ? x : as_number(x), port_unary("-", x));
  if (name == "triton.next_power_of_2") {
    return call_of(wide_integer(std::max(x.type.sign, Sign::not_negative)), "tl::next_power_of_2", {as_int64(x)});
  }
  if (name == "int.bit_length") {
    const Code size = call_of({}, "static_cast<std::uint64_t>",
                              {x.type.sign == Sign::any ? call_of({}, "std::abs", {as_number(x)}) : x});
    return call_of({Kind::integer, false, Sign::not_negative}, "static_cast<int>",
                   {call_of({}, "std::bit_width", {size})});
  }
  if (!name.starts_with("math.")) return std::nullopt;
  const std::string_view function = name.substr(name.find('.') + 1);
  const auto apply = [&] { return call_of(real, sformat("std::{}", function), {as_number(x, Kind::real)}); };
  if (function == "floor" || function == "ceil") return of_one("int", apply());
  const bool is_known =
      is_among(function, {"sqrt", "exp", "log", "log2", "log10", "log1p", "erf", "sin", "cos", "tan", "tanh", "atan"});
  return is_known ? std::optional(apply()) : std::nullopt;
}

std::optional<Code> of_two(std::string_view name, const Code& a, const Code& b) {
  if (name == "triton.cdiv") {
    if (a.is(Kind::tensor) || b.is(Kind::tensor)) return call_of(tensor(), "tl::cdiv", {as_operand(a), as_operand(b)});
    const Sign sign = b.type.sign == Sign::any ? Sign::any : a.type.sign;
    const bool is_narrow = a.is(Kind::integer) && b.is(Kind::integer) && !a.type.is_wide && !b.type.is_wide;
    return call_of({Kind::integer, !is_narrow, sign}, "tl::cdiv", {as_int64(a), as_int64(b)});
  }
  if (name == "math.gcd" || name == "math.lcm") {
    const Code x = as_number(a);
    const Code y = as_number(b);
    return call_of({Kind::integer, x.type.is_wide || y.type.is_wide, Sign::not_negative},
                   sformat("std::{}", name.substr(name.find('.') + 1)), {x, y});
  }
  if (name == "math.log") return port_binary("/", *of_one(name, a), *of_one(name, b));
  if (name == "math.pow")
    return call_of({Kind::real}, "std::pow", {as_number(a, Kind::real), as_number(b, Kind::real)});
  return name == "pow" ? std::optional(port_binary("**", a, b)) : std::nullopt;
}

}  // namespace

Code call_builtin(const std::string& name, const Given& given) {
  if (llvm::any_of(given.keywords, [](const std::string& keyword) { return !keyword.empty(); }))
    give_up("the porter does not know the keywords of {}()", name);
  if (name == "min" || name == "max") {
    const Codes all = given.values.size() == 1 ? items_in(given.values[0]) : given.values;
    if (all.empty()) give_up("{}() needs a value", name);
    Code best = all[0];
    // With any tensor among them, each step is the language's.
    const bool is_traced = llvm::any_of(all, [](const Code& value) { return value.is(Kind::tensor); });
    if (is_traced && !best.is(Kind::tensor) && !all[1].is(Kind::tensor)) best = exactly(best, tensor());
    for (const Code& value : llvm::drop_begin(all)) best = port_extreme(name, best, value);
    return best;
  }
  return distribute(given.values, [&](const Codes& x) {
    const std::optional<Code> result = x.size() == 1   ? of_one(name, x[0])
                                       : x.size() == 2 ? of_two(name, x[0], x[1])
                                                       : std::nullopt;
    if (!result) give_up("the porter does not know {}() with these arguments", name);
    return *result;
  });
}

Code look_up(const Dict& table, const Code& key) {
  if (!key.type.is_host()) give_up("a dict needs a compile-time key, but gets {}", key.type);
  std::optional<Type> type;
  for (const auto& [name, value] : table.entries()) {
    type = join(type.value_or(literal(value).type), literal(value).type);
    if (!type || !type->is_host()) give_up("the porter knows only a dict of numbers, strings and dtypes");
  }
  if (!type) give_up("this dict is empty");
  Code found{*type, "throw tegula::Error(\"the dict has no such key\")", Level::conditional};
  for (const auto& [name, value] : llvm::reverse(table.entries()))
    found = ternary(*type, port_comparison("==", key, literal(name)), exactly(literal(value), *type), found);
  return found;
}

Code is_of_class(const Code& object, const Value& types) {
  if (types.is<Sequence>()) {
    Code found = literal(false);
    for (const Value& type : items_of(types)) found = port_logical("or", found, is_of_class(object, type));
    return found;
  }
  const std::string name = meaning_of(types).name;
  if (object.is(Kind::argument) && name == "torch.Tensor")
    return infix({Kind::boolean}, member({}, object, "kind()"), "==", {{}, "tegula::Argument::Kind::pointer"});
  if (object.is(Kind::tensor) && name == "tensor") return literal(true);
  const std::map<std::string_view, std::pair<Kind, std::string_view>> plain = {{"bool", {Kind::boolean, "bool"}},
                                                                               {"float", {Kind::real, "double"}},
                                                                               {"int", {Kind::integer, "std::int64_t"}},
                                                                               {"str", {Kind::text, "std::string"}},
                                                                               {"dtype", {Kind::dtype, "tl::DType"}}};
  const bool is_evident = object.type.is_host() || object.is(Kind::tensor) || object.type.is_sequence();
  if (is_evident && name == "tensor") return literal(false);
  if (is_evident && name == "constexpr") return literal(object.type.is_host());
  if (is_evident && name == "tuple" && !object.is(Kind::constant)) return literal(object.type.is_sequence());
  if (!is_evident || !plain.contains(name)) give_up("the porter cannot tell whether {} is a {}", object.type, name);
  const auto [kind, held] = plain.at(name);
  if (!object.is(Kind::constant))
    return literal(object.is(kind) || (kind == Kind::integer && object.is(Kind::boolean)));
  return kind == Kind::integer ? port_logical("or", holds(object, held), holds(object, "bool")) : holds(object, held);
}

}  // namespace tegula::python::porting

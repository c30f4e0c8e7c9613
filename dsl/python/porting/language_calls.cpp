// Calls of `triton.language`, by the rules of library.h.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include "dsl/python/porting/translator.h"

namespace tegula::python::porting {
namespace {

using Named = std::map<std::string, Code>;

Named by_name(const Function& function, const Given& given) {
  Named named;
  for (const auto& [name, places] : bind_arguments(function, given.keywords)) {
    Codes values;
    for (const std::size_t place : places) values.push_back(given.values[place]);
    const Node& parameter = *std::ranges::find(function.parameters().children, name, &Node::text);
    const bool is_spread = parameter.kind == Syntax::starred_parameter && !values[0].type.is_sequence();
    const Code value = is_spread ? display(values) : values[0];
    // None stands for an argument that is left out.
    if (!value.is(Kind::none) || !function.defaults.find(name)) named.emplace(name, value);
  }
  return named;
}

Type result_of(const Rule& rule, const Named& arguments) {
  const auto floats = [&](const std::string& name) {
    return arguments.contains(name) && arguments.at(name).type.is_floating;
  };
  switch (rule.gives) {
    case Rule::Gives::floats: return tensor(true);
    case Rule::Gives::like_first: return tensor(floats(rule.parameters[0].name));
    case Rule::Gives::like_dtype: return tensor(floats(arguments.contains("dtype") ? "dtype" : "input"));
    case Rule::Gives::nothing: return {};
    case Rule::Gives::two: return tuple_of({tensor(), tensor()});
    case Rule::Gives::four: return {.kind = Kind::tuple, .items = std::vector(4, tensor()), .is_array = true};
    case Rule::Gives::block_pointer: return {Kind::block_pointer};
    case Rule::Gives::descriptor: return {Kind::descriptor};
    case Rule::Gives::integer: return {Kind::integer, false, Type::Sign::positive};
    default: return tensor();
  }
}

Code as_optional_int(const Code& value) {
  if (value.is(Kind::none)) return {{}, "std::nullopt"};
  if (!value.is(Kind::constant)) return as_int(value);
  const auto side = [](const Code& x) {
    return x.is(Kind::none) ? as_optional_int(x) : call_of({}, "std::optional<int>", {as_optional_int(x)});
  };
  if (!value.parts.empty()) return ternary({}, value.parts[0], side(value.parts[1]), side(value.parts[2]));
  return ternary({}, member({}, value, "is_none()"), side(literal(None())), side(as_int(value)));
}

Code as_text(const Rule::Parameter& parameter, const Code& value) {
  if (value.is(Kind::constant))
    return ternary({Kind::text}, member({}, value, "is_none()"), literal(""), convert(value, {Kind::text}));
  if (parameter.name != "input_precision" || !value.known || !value.is(Kind::text)) return convert(value, {Kind::text});
  const std::string lower = llvm::StringRef(to_text(*value.known)).lower();
  return lower == to_text(*value.known) ? value : literal(lower);
}

Code integer_dtype(const Named& arguments) {
  const Code is_signed = convert(as_condition(arguments.at("signed")), {Kind::boolean});
  return call_of({Kind::dtype}, "tl::get_int_dtype", {as_int(arguments.at("bitwidth")), is_signed});
}

/// The functions that the reader has in Python.
std::optional<Code> call_plain(std::string_view name, const Codes& values) {
  if (name.starts_with("libdevice.")) {
    Codes operands;
    for (const Code& value : values) operands.push_back(as_operand(value));
    return call_of(tensor(), sformat("tl::libdevice::{}", name.substr(name.find('.') + 1)), operands);
  }
  if (values.empty()) return std::nullopt;
  const Code& x = values[0];
  // The reader's `_unwrap_if_constexpr` is its `extern`.
  if (is_among(name, {"condition", "constexpr", "extern"})) return x;
  if (name == "pointer_type") return call_of({Kind::dtype}, "tl::pointer_type", {convert(x, {Kind::dtype})});
  if (name == "to_tensor") return exactly(x, tensor());
  if (name == "_log2") return port_binary("-", call_builtin("int.bit_length", {{x}, {""}}), literal(1));
  return std::nullopt;
}

}  // namespace

Code Translator::fill(const Rule::Parameter& parameter, const Code& value) {
  const auto each = [&](const auto& convert_item) {
    Codes all = value.is(Kind::tuple) ? items_in(repeatable(value)) : Codes{value};
    for (Code& item : all) item = convert_item(item);
    return braced({}, all);
  };
  const bool is_shape = !value.is_display() && spell(value.type) == "tl::Shape";
  switch (parameter.slot) {
    case Slot::operand:
    case Slot::pointer: return value.is(Kind::block_pointer) || value.is(Kind::descriptor) ? value : as_operand(value);
    case Slot::integer:
      if (value.is(Kind::none) && parameter.otherwise == "tl::none") return value;
      if (value.is(Kind::constant) && parameter.otherwise == "tl::none")
        return ternary({}, member({}, value, "is_none()"), {{}, "tl::Axis(tl::none)"}, as_int(value));
      return parameter.is_option ? as_int(value) : as_number(value);
    case Slot::optional_integer: return as_optional_int(value);
    case Slot::flag:
      return value.known && !value.is(Kind::boolean) ? literal(truth(*value.known))
                                                     : convert(as_condition(value), {Kind::boolean});
    case Slot::text: return as_text(parameter, value);
    case Slot::dtype:
      if (value.is(Kind::constant) && parameter.is_option && parameter.name == "dtype") {
        return ternary({}, member({}, value, "is_none()"), {{}, "std::nullopt"},
                       call_of({}, "std::optional", {convert(value, {Kind::dtype})}));
      }
      if (value.is(Kind::tuple))
        return {{}, "std::vector<tl::DType>" + each([](const Code& x) { return convert(x, {Kind::dtype}); }).text};
      return convert(value, {Kind::dtype});
    case Slot::shape:
      if (is_shape || (parameter.name == "values" && value.type.is_whole())) return value;
      if (value.is(Kind::constants) || (value.is(Kind::constant) && parameter.name == "shape")) {
        const std::string shape = add_name({"shape"}, {Kind::shape}, false);
        emit(sformat("tl::Shape {};", shape));
        emit(sformat("for (const auto& {0} : {1}) {2}.push_back({0}.as<std::int64_t>());", fresh("length"),
                     convert(value, {Kind::constants}).text, shape));
        return {{Kind::shape}, shape};
      }
      return each([](const Code& x) { return as_number(x); });
    case Slot::integers:
      if (!is_shape) return each(as_int);
      return {{}, sformat("std::vector<int>({0}.begin(), {0}.end())", repeatable(value, "axes").text)};
    case Slot::tensors:
    case Slot::indices:
      if (value.is(Kind::tensors) || (value.is(Kind::shape) && parameter.slot == Slot::indices)) {
        const Code all = repeatable(value);
        return parameter.slot == Slot::tensors ? all
                                               : Code{{}, sformat("tl::Scalars({0}.begin(), {0}.end())", all.text)};
      }
      return each([](const Code& x) { return convert(x, tensor()); });
    default: return value;
  }
}

Code Translator::apply_rule(std::string_view name, const Named& arguments) {
  const Rule* rule = find_rule(name);
  if (!rule) give_up("the porter does not know tl.{}", name);
  Codes values;
  Codes options;
  std::size_t given = 0;
  for (const Rule::Parameter& parameter : rule->parameters) {
    const auto found = arguments.find(parameter.name);
    if (parameter.is_option) {
      if (found != arguments.end())
        options.push_back({{}, sformat(".{} = {}", spell_name(parameter.name), fill(parameter, found->second).text)});
    } else {
      values.push_back(found != arguments.end() ? fill(parameter, found->second) : Code{{}, parameter.otherwise});
      if (found != arguments.end()) given = values.size();
    }
  }
  if (options.empty()) values.resize(given);
  if (!options.empty()) values.push_back(braced({}, options));
  latest_call_ = std::max(latest_call_, rule->memory);
  const Type type = result_of(*rule, arguments);
  if (!rule->spelling.starts_with('.')) return call_of(type, rule->spelling, values);
  return member(type, values[0], call_of({}, rule->spelling.substr(1), std::span(values).subspan(1)).text);
}

Code Translator::call_with_function(std::string_view name, Named arguments) {
  const bool maps = name == "map_elementwise";
  Code& function = arguments.at(maps ? "scalar_fn" : "combine_fn");
  if (!function.is(Kind::function)) give_up("this needs a function, but gets {}", function.type);
  Code& input = arguments[maps ? "args" : "input"];
  if (input.is(Kind::tuple)) input = repeatable(input, "blocks");
  Codes blocks = input.is(Kind::tuple) ? items_in(input) : Codes{input};
  for (Code& block : blocks) block = exactly(block, tensor());
  const std::optional<Int> pack = arguments.contains("pack") ? arguments.at("pack").as_index() : 1;
  if (!pack || *pack < 1 || *pack > INT8_MAX) give_up("in C++ the pack must be a small constant");
  const auto each = static_cast<std::size_t>(maps ? *pack : 2);
  Type result = call_closure(*function.type.closure, Codes(blocks.size() * each, {tensor(), {}})).type;
  if (function.text.empty()) function = spell_closure(*function.type.closure);
  if (maps) {
    if (result.is(Kind::tuple))
      result = result.items.size() == each ? tensor() : tuple_of(std::vector(result.items.size() / each, tensor()));
    blocks.insert(blocks.begin(), function);
    return call_of(result, each == 1 ? "tl::map_elementwise" : sformat("tl::map_elementwise<{}>", each), blocks);
  }
  const bool is_tuple = input.is(Kind::tuple);
  if (is_tuple) input = braced(tensor(), blocks);
  Code call = apply_rule(name, arguments);
  if (is_tuple) call.type = tuple_of(std::vector(blocks.size(), tensor()));
  return call;
}

Code Translator::call_language(const Meaning& callee, const Given& given) {
  if (const std::optional<Code> plain = call_plain(callee.name, given.values)) return *plain;
  if (callee.name == "get_int_dtype") return integer_dtype(by_name(*callee.function, given));
  if (!is_jit(function_) || !callee.function) give_up("the porter cannot call tl.{} here", callee.name);
  std::string name = callee.name == "scratch" ? "_scratch" : callee.name;
  Named arguments = by_name(*callee.function, given);
  if (name == "reduce" || name == "associative_scan" || name == "map_elementwise")
    return call_with_function(name, arguments);

  if ((name == "load" || name == "store") && arguments.at("pointer").is(Kind::block_pointer)) {
    if (arguments.contains("mask") || arguments.contains("other"))
      give_up("a block pointer takes boundary_check, and no mask");
    name += "_block";
  } else if (arguments.contains("boundary_check") && as_condition(arguments.at("boundary_check")).as_flag() != false) {
    give_up("boundary_check is for block pointers. Use a mask");
  }
  if (arguments.contains("return_indices")) {
    const std::optional<Value> flag = arguments.at("return_indices").known;
    if (!flag) give_up("in C++ return_indices must be True or False");
    if (truth(*flag)) name += "_with_indices";
  }
  if (name == "minimum" || name == "maximum" || name == "cdiv") {
    // Between two numbers C++ would give a number.
    Code& x = arguments.at("x");
    if (x.type.is_number() && arguments.at(name == "cdiv" ? "div" : "y").type.is_number()) x = exactly(x, tensor());
  }
  if (name == "expand_dims" && arguments.at("axis").is_display()) {
    Codes axes = arguments.at("axis").parts;
    if (!llvm::all_of(axes, [](const Code& axis) { return axis.as_index() >= 0; }))
      give_up("the porter needs these axes to be plain numbers");
    std::ranges::sort(axes, {}, &Code::as_index);
    for (const Code& axis : axes)
      arguments["input"] = apply_rule(name, {{"input", arguments.at("input")}, {"axis", axis}});
    return arguments.at("input");
  }
  Code result = apply_rule(name, arguments);
  if (name == "inline_asm_elementwise" && arguments.at("dtype").is(Kind::tuple)) result.type = {Kind::tensors};
  return result;
}

}  // namespace tegula::python::porting

// Calls, and those of the user's own functions above all.
#include <llvm/ADT/STLExtras.h>

#include "dsl/python/evaluator/syntax_walk.h"
#include "dsl/python/evaluator/touches.h"
#include "dsl/python/porting/translator.h"

namespace tegula::python::porting {
namespace {

/// The type that a helper's parameter has for such an argument. It forgets what one call alone could promise.
Type parameter_type(const Type& given, const Usage& usage) {
  if (given.is(Kind::nothing) || given.is(Kind::either)) give_up("the porter cannot pass {} to a helper", given);
  if (given.is(Kind::tensor_type)) return {Kind::dtype};
  const Type evident = usage.constant_type();
  const bool counts = usage.surely_has(Use::length) || usage.surely_has(Use::size) || usage.surely_has(Use::extent) ||
                      usage.surely_has(Use::integer);
  if (evident.is(Kind::integer) && (given.is(Kind::integer) || (given.is(Kind::constant) && counts)))
    return usage.has(Use::length) || usage.has(Use::size) ? evident : wide_integer();
  Type type{
      .kind = given.kind, .is_wide = given.is(Kind::integer), .is_array = given.is_array, .closure = given.closure};
  for (const Type& item : given.items) type.items.push_back(parameter_type(item, {}));
  return type.is_tuple_of(Kind::integer) ? as_array(type) : type;
}

/// Stands for an argument in a closure's call. No string or comment has a control character.
std::string hole(std::size_t number) { return sformat("\1{}", number); }

}  // namespace

Given Translator::arguments(const Node& call, bool has_message) {
  Given given;
  for (const Node& argument : llvm::drop_begin(call.children)) {
    const bool is_keyword = argument.kind == Syntax::keyword;
    // The launch's arguments are handed on by position too.
    if (argument.kind == Syntax::double_starred && expression(argument[0]).is(Kind::arguments)) continue;
    if (argument.kind == Syntax::double_starred) give_up("the porter cannot spread keywords");
    if (is_keyword && argument.text.starts_with('_') &&
        is_among(argument.text, {"_semantic", "_builder", "_generator"}))
      continue;
    const Node& value = is_keyword ? argument[0] : argument;
    if (has_message && (value.kind == Syntax::formatted || (is_keyword && argument.text == "msg"))) {
      given.values.push_back(message(value));
    } else {
      llvm::append_range(given.values, items({&value, 1}));
    }
    given.keywords.resize(given.values.size(), is_keyword ? argument.text : "");
  }
  return given;
}

Code Translator::call(const Node& node) {
  if (node[0].kind == Syntax::attribute && (variables_.uses_any(node[0]) || has_any(node[0], {Syntax::call}))) {
    const Code object = expression(node[0][0]);
    return in_order(node, method(object, node[0].text, arguments(node)));
  }
  const Meaning callee = variables_.uses_any(node[0]) ? Meaning() : meaning_of(evaluate(node[0]));
  const bool is_pythons = callee.kind == Meaning::Kind::builtin;
  const bool is_closed = !variables_.uses_any(node);
  if (is_closed && (callee.kind == Meaning::Kind::host_function || (is_pythons && callee.name != "print")))
    return evaluated(node);
  if (callee.kind == Meaning::Kind::language && node.children.size() == 2 && callee.name == "constexpr")
    return expression(node[1]);
  if (is_pythons && callee.name == "isinstance" && node.children.size() == 3)
    return is_of_class(expression(node[1]), evaluate(node[2]));
  if (is_pythons && (callee.name == "any" || callee.name == "all") &&
      node.children.back().kind == Syntax::comprehension)
    return quantifier(callee.name, node[1]);
  if (callee.kind == Meaning::Kind::language && callee.name == "static_print") {
    Code text = call_of({Kind::text}, "std::string", {node.children.size() > 1 ? message(node[1]) : literal("")});
    for (std::size_t i = 2; i < node.children.size() && node[i].kind != Syntax::keyword; ++i)
      text = infix(text.type, infix(text.type, text, "+", literal(" ")), "+", message(node[i]));
    return call_of({}, "tl::static_print", {text});
  }

  const Code function =
      callee.kind == Meaning::Kind::local
          ? expression(node[0])
          : Code{{.kind = Kind::function, .closure = std::make_shared<Closure>(Closure{callee.value})}, {}};
  return in_order(node,
                  call(function, arguments(node, callee.name.ends_with("_assert") || callee.name.ends_with("print"))));
}

Code Translator::call(const Code& callee, const Given& given) {
  if (!callee.is(Kind::function))
    give_up("this calls {}. A C++ launch cannot pass a function, so call one by its name", callee.type);
  if (!callee.text.empty()) {
    if (llvm::any_of(given.keywords, [](const std::string& keyword) { return !keyword.empty(); }))
      give_up("the porter cannot pass keywords to a function that is a parameter");
    return distribute(given.values, [&](const Codes& values) {
      return call_of(call_closure(*callee.type.closure, values).type, callee.text, values);
    });
  }
  const Meaning meaning = meaning_of(callee.type.closure->function);
  if (meaning.kind == Meaning::Kind::builtin && meaning.name == "print")
    return call_language(meaning_of(*find_method("tensor", "device_print")), given);
  const bool takes_list =
      given.values.size() == 1 && given.values[0].type.is_sequence() && !given.values[0].is(Kind::tuple);
  if (meaning.kind == Meaning::Kind::builtin && takes_list && is_among(meaning.name, {"min", "max"}))
    return extreme(meaning.name, given.values[0]);
  if (meaning.kind == Meaning::Kind::builtin) return call_builtin(meaning.name, given);
  if (meaning.kind == Meaning::Kind::language) return call_language(meaning, given);
  if (!meaning.function) give_up("the porter cannot call {}", meaning.value);
  return distribute(given.values, [&](const Codes& values) {
    return call_helper(*meaning.function, {values, given.keywords});
  });
}

Code Translator::call_helper(const Function& function, const Given& given) {
  if (is_jit(function) && !is_jit(function_))
    give_up("{}() is Triton code, and only a kernel can call it", function.name);
  const Binding binding = bind_arguments(function, given.keywords);
  const Usages& usages = unit_.usage.of(function);
  Codes values;
  std::vector<Type> types;
  for (const Node& parameter : function.parameters().children) {
    if (parameter.kind == Syntax::double_starred_parameter) {
      if (types.empty() || !types.back().is(Kind::arguments))
        give_up("the porter cannot call a function that takes any keywords");
      types.push_back(types.back());
      continue;
    }
    Codes passed;
    if (binding.contains(parameter.text)) {
      for (const std::size_t place : binding.at(parameter.text)) passed.push_back(given.values[place]);
    } else if (parameter.kind != Syntax::starred_parameter) {
      passed.push_back(literal(*function.defaults.find(parameter.text)));
      if (parameter[1].kind == Syntax::name && passed[0].type.is_number())
        passed[0] = unit_.constant(function, parameter[1].text, passed[0]);
    }
    values.push_back(parameter.kind == Syntax::starred_parameter ? display(passed) : passed[0]);
    types.push_back(
        parameter_type(values.back().type, usages.contains(parameter.text) ? usages.at(parameter.text) : Usage()));
  }

  // A Tensor can hold None, so that one port serves both.
  std::vector<Type> general = types;
  for (auto [type, parameter] : llvm::zip(general, function.parameters().children)) {
    if (type.is(Kind::none) && is_jit(function) && !is_annotated_constant(function, parameter[0])) type = tensor();
  }
  std::optional<Helper> helper;
  if (general != types) attempt([&] { return helper = unit_.helper(function, general), None(); });
  if (helper && unit_.fix_types(helper->name))
    types = general;
  else
    helper = unit_.helper(function, types);

  for (auto [value, type, parameter] : llvm::zip(values, types, function.parameters().children)) {
    if (value.is(Kind::tuple) && spell(value.type) != spell(type)) value = repeatable(value);
    if (type.is(Kind::none)) value = exactly(value, {Kind::constant});
    value = type.is(Kind::function) ? (value.text.empty() ? spell_closure(*type.closure) : value)
            : type.is(Kind::none)   ? value
                                    : convert(value, type);
    const auto places = binding.find(parameter.text);
    const bool was_named = places == binding.end() || !given.keywords[places->second[0]].empty();
    if (was_named && value.known && !find_declared(value.text) && !unit_.is_variable(value.text))
      value.text = sformat("/*{}=*/{}", spell_name(parameter.text), value.text);
  }
  learned_.called.insert(helper->name);
  latest_call_ = std::max(latest_call_, helper->memory);
  return call_of(helper->result, helper->name, values);
}

Code Translator::call_closure(Closure& closure, const Codes& values) {
  Given given{{}, std::vector<std::string>(values.size())};
  for (const Code& value : values) given.values.push_back({value.type, hole(given.values.size())});
  const Code function{{.kind = Kind::function, .closure = std::make_shared<Closure>(Closure{closure.function})}, {}};
  const Code result = alone([&] { return call(function, given); });
  if (!closure.call.empty() && closure.call != result.text)
    give_up("this function is a parameter, and is called with arguments of different types");
  closure.call = result.text;
  closure.arity = values.size();
  return result;
}

/// A helper's name, or else a lambda.
Code Translator::spell_closure(const Closure& closure) {
  if (closure.call.empty()) return literal(None());
  std::vector<std::string> holes;
  while (holes.size() < closure.arity) holes.push_back(hole(holes.size()));
  const std::string callee = closure.call.substr(0, closure.call.find('('));
  learned_.called.insert(callee);
  if (closure.call == sformat("{}({})", callee, joined(holes)) && unit_.fix_types(callee))
    return {{Kind::function}, callee};

  std::string text = closure.call;
  std::vector<std::string> names(closure.arity);
  nested([&] {
    for (std::string& name : names) name = add_name({"x"}, tensor(), false);
  });
  for (std::size_t i = closure.arity; i-- > 0;) {
    for (std::size_t at = 0; (at = text.find(holes[i], at)) != std::string::npos;)
      text.replace(at, holes[i].size(), names[i]);
  }
  const auto declare_one = [](const std::string& name) { return "auto " + name; };
  return {{Kind::function}, sformat("[]({}) {{ return {}; }}", joined(names, declare_one), text)};
}

/// Python evaluates from left to right, and C++ in any order. Where that shows, each call gets a statement of its own.
Code Translator::in_order(const Node& call, const Code& result) {
  const Rule::Memory memory = std::exchange(latest_call_, Rule::Memory::untouched);
  if (memory == Rule::Memory::untouched) return result;
  memory_ = std::max(memory_, memory);
  for (const auto& [earlier, its_memory] : accesses_) {
    const bool is_before = earlier->end <= call.begin;
    if (is_before && std::max(memory, its_memory) == Rule::Memory::written) learned_.ordered.insert(statement_);
  }
  accesses_.emplace_back(&call, memory);
  const bool is_last = statement_->kind != Syntax::augmented && &(*statement_)[0] == &call;
  return learned_.ordered.contains(statement_) && !is_last ? named(result, "step") : result;
}

}  // namespace tegula::python::porting

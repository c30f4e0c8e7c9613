#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>

#include <cctype>
#include <cmath>

#include "dsl/python/evaluator/syntax_walk.h"
#include "dsl/python/evaluator/touches.h"
#include "dsl/python/porting/translator.h"

namespace tegula::python::porting {
namespace {

/// It keeps its spelling wherever C++ reads that alike.
Code number(const Node& node) {
  Code code = literal(evaluate(node));
  const bool is_signed_digits = node.kind == Syntax::integer && code.is(Kind::integer);
  if (is_signed_digits && (node.text.starts_with("0x") || node.text.starts_with("0b")))
    code.text = node.text + (code.type.is_wide ? "LL" : "");
  if (node.kind == Syntax::real && std::isnormal(to_real(*code.known)) && std::isdigit(node.text[0]) &&
      !node.text.ends_with('.'))
    code.text = node.text;
  return code;
}

Code shown(const Code& value) {
  const Type text{Kind::text};
  if (value.is(Kind::text)) return value;
  if (value.is(Kind::tensor)) return shown(member({Kind::dtype}, value, "dtype()"));
  if (!value.type.is_host()) return literal(to_string(value.type));
  return call_of(text, "tegula::to_string", {value.is(Kind::dtype) ? value : exactly(value, {Kind::constant})});
}

}  // namespace

Code Translator::expression(const Node& node) {
  const Step step(node);
  try {
    charge(steps_a_node);
    return structure(node);
  } catch (const Error&) {
    // What does not depend on the arguments needs no port, only its value.
    if (variables_.uses_any(node) || attempt([&] { return evaluate(node); }).is_unknown()) throw;
    return evaluated(node);
  }
}

Code Translator::structure(const Node& node) {
  switch (node.kind) {
    case Syntax::none:
    case Syntax::true_:
    case Syntax::false_:
    case Syntax::string: return literal(evaluate(node));
    case Syntax::integer:
    case Syntax::real: return number(node);
    case Syntax::name: return variables_.find(node) ? read(*variables_.find(node), node) : global(node);
    case Syntax::attribute:
      if (root_of(node).kind == Syntax::name && !variables_.find(root_of(node))) return global(node);
      return distribute({expression(node[0])}, [&](const Codes& object) { return attribute_of(object[0], node.text); });
    case Syntax::tuple:
    case Syntax::list: return display(items(node.children));
    case Syntax::unary: {
      const bool is_test = node.text == "not" && (node[0].kind == Syntax::logical || may_be_absent(node[0]));
      return port_unary(node.text, is_test ? condition(node[0]) : expression(node[0]));
    }
    case Syntax::binary: {
      // A power becomes a call, which has parentheses of its own.
      const auto side = [&](int i) { return node.text == "**" ? expression(node[i]) : operand(node[i]); };
      const Code left = side(0);
      return arithmetic(node.text, left, side(1));
    }
    case Syntax::formatted: return formatted(node, true);
    case Syntax::logical: return logical(node, false);
    case Syntax::comparison: return comparison(node);
    case Syntax::conditional: return conditional(node);
    case Syntax::subscript: return subscript(node);
    case Syntax::call: return call(node);
    case Syntax::comprehension: return comprehension(node);
    case Syntax::dict: {
      // `{**named_args, **kwargs}` is all the arguments, and so is either one.
      const auto is_arguments = [&](const Node& entry) {
        return entry.kind == Syntax::double_starred && expression(entry[0]).is(Kind::arguments);
      };
      if (!node.children.empty() && llvm::all_of(node.children, is_arguments)) return expression(node[0][0]);
      give_up("the porter does not know a dict");
    }
    default: give_up("the porter does not know this kind of expression");
  }
}

Code Translator::arithmetic(std::string_view symbol, const Code& left, const Code& right) {
  if (left.type.is_sequence() && symbol == "+") return concatenate(left, right);
  if (left.is_display() && symbol == "*") return repeat(left, right);
  Code result = port_binary(symbol, left, right);
  needs_its_types_ |= result.type.is_wide && !result.known && is_among(symbol, {"+", "*", "<<"});
  return result;
}

/// Whether it is a run-time parameter that is used as a pointer or a stride is, for which callers pass None.
bool Translator::may_be_absent(const Node& node) {
  const Variable* variable = node.kind == Syntax::name ? variables_.find(node) : nullptr;
  if (!variable || !variable->parameter || !read(*variable, node).is(Kind::tensor)) return false;
  const Usage& usage = unit_.usage.of(function_).at(variable->name);
  return usage.has(Use::none) || (usage.has(Use::integer) && !usage.surely_has(Use::integer));
}

Code Translator::condition(const Node& node) {
  const Step step(node);
  if (may_be_absent(node))
    return port_logical("and", port_comparison("is not", expression(node), literal(None())), expression(node));
  return as_condition(node.kind == Syntax::logical ? logical(node, true) : expression(node));
}

/// It keeps its parentheses.
Code Translator::operand(const Node& node, bool is_condition) {
  const Code code = is_condition ? condition(node) : expression(node);
  const llvm::StringRef text = function_.source->text();
  const bool has_them =
      text.take_front(node.begin).rtrim().endswith("(") && text.substr(node.end).ltrim().startswith(")");
  return has_them ? parenthesized(code) : code;
}

Code Translator::global(const Node& node) {
  if (node.kind == Syntax::attribute && node.text == "value") return expression(node[0]);
  const Value root = attempt([&] { return evaluate(root_of(node)); });
  if (root.is_unknown() && variables_.has_name(root_of(node).text))
    give_up("{} has no value here. What a run-time loop sets first exists only inside it", root_of(node).text);
  const Code value = literal(evaluate(node));
  const bool is_librarys = root.is<Module>() && root.as<Module>()->is_stand_in;
  if (!is_librarys && value.type.is_host() && !value.is(Kind::none)) return unit_.constant(function_, node.text, value);
  return value;
}

Code Translator::evaluated(const Node& node) {
  Code value = literal(evaluate(node));
  const llvm::StringRef text = function_.source->text_of(node);
  const bool fits_comment = !text.contains("*/") && !text.contains("/*") && llvm::all_of(text, llvm::isPrint);
  const bool says_more = node.kind == Syntax::call && node[0].text != "float" && node[0].text != "int";
  if (value.type.is_number() && fits_comment && says_more) value.text += sformat(" /* {} */", std::string_view(text));
  return value;
}

Code Translator::logical(const Node& node, bool is_condition) {
  Code result = operand(node[0], is_condition);
  for (const Node& next : llvm::drop_begin(node.children)) {
    const bool is_settled = !result.is(Kind::tensor) && !result.is(Kind::either);
    if (is_settled && as_condition(result).as_flag() == (node.text == "or")) break;
    const bool has_written =
        std::ranges::count(accesses_, Rule::Memory::written, [](auto access) { return access.second; }) > 0;
    Code right;
    const auto port_right = [&] { return right = operand(next, is_condition); };
    const bool is_ported = result.is(Kind::boolean) && nested(port_right).empty();
    if (result.is(Kind::boolean) && !is_ported && right.is(Kind::boolean)) {
      const Code holds = destination(node, right.type, "holds");
      emit(sformat("{} = {};", holds.text, result.text));
      emit_block(sformat("if ({}{})", node.text == "or" ? "!" : "", holds.text),
                 nested([&] { emit(sformat("{} = {};", holds.text, port_right().text)); }));
      result = holds;
      continue;
    }
    if (!is_ported) result.is(Kind::tensor) ? port_right() : alone(port_right);
    // A compile-time operand may leave out those before it, whose effects must stay.
    if (has_written && !right.is(Kind::tensor)) learned_.ordered.insert(statement_);
    result = port_logical(node.text, result, right);
  }
  return result;
}

Code Translator::comparison(const Node& node) {
  Code left = operand(node[0]);
  std::optional<Code> result;
  for (const Node& relation : llvm::drop_begin(node.children)) {
    const std::size_t accesses = accesses_.size();
    Code right = operand(relation[0]);
    if (&relation != &node.children.back() && accesses_.size() > accesses && !right.is_simple())
      right = named(right, "middle");
    const Code holds = port_comparison(relation.text, left, right);
    result = result ? port_logical("and", *result, holds) : holds;
    left = right;
  }
  return *result;
}

Code Translator::conditional(const Node& node) {
  const Code test = condition(node[0]);
  if (const std::optional<bool> is_taken = test.as_flag()) return expression(node[*is_taken ? 1 : 2]);
  const bool is_traced = !test.is(Kind::boolean);
  const bool is_outermost = !std::exchange(is_in_conditional_, true);
  const auto leave = llvm::make_scope_exit([&] {
    is_in_conditional_ = !is_outermost;
    if (is_outermost) conditional_types_.clear();
  });
  if (!conditional_types_.contains(&node)) {
    std::array<Code, 2> sides;
    const auto port_side = [&](int side) {
      return nested([&] { sides[side] = expression(node[side + 1]); }, is_traced);
    };
    const std::array statements = {port_side(0), port_side(1)};
    if (!is_traced && statements[0].empty() && statements[1].empty()) return choose(test, sides[0], sides[1]);

    const bool is_assigned = statement_->kind == Syntax::assign && &(*statement_)[0] == &node && is_jit(function_);
    const auto type_of_side = [&](int side) {
      return is_traced || is_assigned ? materialized(sides[side].type) : sides[side].type;
    };
    const std::optional<Type> both = join(type_of_side(0), type_of_side(1));
    if (!both || (is_traced && both->is_host()) || both->is(Kind::either))
      give_up("this is {} on one side and {} on the other, which the porter cannot join", sides[0].type, sides[1].type);
    conditional_types_[&node] = *both;
  }
  const Type type = conditional_types_.at(&node);
  const Code result = type.is(Kind::nothing) ? Code() : destination(node, type, "chosen");
  const auto assign_side = [&](int side) {
    return nested(
        [&] {
          const Code value = expression(node[side + 1]);
          if (type.is(Kind::nothing) && !value.text.empty())
            emit(value.text + ";");
          else if (value.text != result.text)
            emit(sformat("{} = {};", result.text, convert(value, type).text));
        },
        is_traced);
  };
  emit_block(sformat("{} ({})", is_traced ? "TL_IF" : "if", test.text), assign_side(0));
  emit_else(assign_side(1));
  return result;
}

Code Translator::message(const Node& node) {
  return node.kind == Syntax::formatted ? formatted(node, false) : shown(expression(node));
}

/// Text that is only ever shown need not be just what Python would make.
Code Translator::formatted(const Node& node, bool is_exact) {
  const Type text{Kind::text};
  std::optional<Code> whole;
  for (const Node& part : node.children) {
    Code piece = part.kind == Syntax::string ? literal(part.text) : expression(part[0]);
    if (is_exact && part.kind == Syntax::field && (!part.text.empty() || !part[1].is_absent() || !piece.type.is_host()))
      give_up("the porter can format only compile-time values, and only plainly");
    piece = is_exact && piece.is(Kind::constant)
                ? ternary(text, is_of_class(piece, evaluator().builtin("str")), convert(piece, text), shown(piece))
                : shown(piece);
    whole = whole ? infix(text, whole->known && piece.known ? exactly(*whole, text) : *whole, "+", piece) : piece;
  }
  return whole.value_or(literal(""));
}

Codes Translator::items(std::span<const Node> nodes) {
  Codes all;
  for (const Node& node : nodes) {
    const Code item = expression(node.kind == Syntax::starred ? node[0] : node);
    if (node.kind != Syntax::starred) all.push_back(item);
    if (node.kind == Syntax::starred) llvm::append_range(all, items_in(repeatable(item)));
  }
  return all;
}

}  // namespace tegula::python::porting

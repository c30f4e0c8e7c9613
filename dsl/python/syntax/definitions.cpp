// Functions, classes and their parameters.
#include "dsl/python/syntax/grammar.h"

namespace tegula::python {

Node Parser::definition() {
  const std::uint32_t begin = here();
  Nodes each;
  while (accept("@")) {
    each.push_back(named_expression());
    if (!accept(Token::newline)) expected("the end of the decorator");
  }
  Node decorators = make(Syntax::tuple, begin, std::move(each));
  return at("class") ? class_definition(std::move(decorators)) : function(std::move(decorators));
}

Node Parser::function(Node decorators) {
  const std::uint32_t begin = here();
  accept("async");
  expect("def");
  const std::string_view title = identifier();
  skip_type_parameters();
  expect("(");
  Node names = parameters(")");
  if (accept("->")) expression();
  return make(Syntax::function, begin, nodes(std::move(decorators), std::move(names), block()), title);
}

Node Parser::class_definition(Node decorators) {
  const std::uint32_t begin = take().begin;
  const std::string_view title = identifier();
  skip_type_parameters();
  const std::uint32_t bases_begin = here();
  Nodes each;
  if (at("(")) arguments(each, /*of_call=*/false);
  Node bases = make(Syntax::tuple, bases_begin, std::move(each));
  return make(Syntax::class_, begin, nodes(std::move(decorators), std::move(bases), block()), title);
}

void Parser::skip_type_parameters() {
  if (!accept("[")) return;
  if (at("]")) expected("a name");
  Nodes unused;
  items_until("]", &Parser::type_parameter, unused);
}

Node Parser::type_parameter() {
  const bool starred = accept("*") || accept("**");
  Node variable = name();
  if (!starred && accept(":")) expression();
  return variable;
}

/// Takes what closes them too: a function's parenthesis, or a lambda's colon.
Node Parser::parameters(std::string_view closing) {
  const std::uint32_t begin = here();
  const bool annotated = closing == ")";
  Nodes all;
  const auto separator = [&] {
    if (!accept(",") && !at(closing)) expected("',' or '" + std::string(closing) + "'");
  };
  const auto add = [&](Syntax kind, std::uint32_t from) {
    all.push_back(parameter(kind, from, annotated));
    separator();
  };
  const auto add_positional = [&] {
    while (at(Token::name)) {
      const bool after_default = !all.empty() && !all.back()[1].is_absent();
      add(Syntax::parameter, here());
      if (after_default && all.back()[1].is_absent())
        refuse(all.back(), "this parameter needs a default, as it follows one");
    }
  };

  add_positional();
  if (!all.empty() && accept("/")) {
    separator();
    add_positional();
  }
  if (const std::uint32_t star = here(); accept("*")) {
    if (!accept(",")) {
      add(Syntax::starred_parameter, star);
    } else if (!at(Token::name)) {
      expected("a name after a bare '*'");
    }
    while (at(Token::name)) add(Syntax::keyword_only_parameter, here());
  }
  if (at("**")) add(Syntax::double_starred_parameter, take().begin);
  Node list = make(Syntax::parameters, begin, std::move(all));
  expect(closing);
  return list;
}

Node Parser::parameter(Syntax kind, std::uint32_t begin, bool annotated) {
  const std::string_view title = identifier();
  const bool starred = kind == Syntax::starred_parameter;
  Node annotation = optional(annotated && accept(":"), starred ? &Parser::star_expression : &Parser::expression);
  const bool has_default = !starred && kind != Syntax::double_starred_parameter && accept("=");
  return make(kind, begin, nodes(std::move(annotation), optional(has_default, &Parser::expression)), title);
}

}  // namespace tegula::python

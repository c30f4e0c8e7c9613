// Blocks, and the statements that steer through them.
#include "dsl/python/syntax/grammar.h"

namespace tegula::python {

void Parser::statement(Nodes& all) {
  if (at(Token::indent)) refuse(peek(), "unexpected indent");
  const Token& first = peek(at("async") ? 1 : 0);
  if (first.is("def") || at("class") || at("@")) return all.push_back(definition());
  if (first.is("for")) return all.push_back(for_statement());
  if (first.is("with")) return all.push_back(with_statement());
  if (at("if")) return all.push_back(if_statement());
  if (at("while")) return all.push_back(while_statement());
  if (at("try")) return all.push_back(try_statement());
  if (at_match()) return all.push_back(match_statement());
  simple_statements(all);
}

/// With the colon before it.
Node Parser::block() {
  expect(":");
  const bool indented = accept(Token::newline);
  if (indented && !accept(Token::indent)) expected("an indented block");
  const std::uint32_t begin = here();
  Nodes statements;
  if (indented) {
    while (!accept(Token::dedent)) statement(statements);
  } else {
    simple_statements(statements);
  }
  return make(Syntax::block, begin, std::move(statements));
}

Node Parser::block_after(std::string_view keyword) { return accept(keyword) ? block() : make(Syntax::block, end_); }

/// Reads the arms in a loop and nests them afterwards, as generated code has thousands.
Node Parser::if_statement() {
  std::vector<std::pair<std::uint32_t, Nodes>> arms;
  do {
    const std::uint32_t begin = take().begin;
    Node test = named_expression();
    arms.emplace_back(begin, nodes(std::move(test), block()));
  } while (at("elif"));
  for (Node otherwise = block_after("else");; arms.pop_back()) {
    auto& [begin, parts] = arms.back();
    parts.push_back(std::move(otherwise));
    Node branch = make(Syntax::if_, begin, std::move(parts));
    if (arms.size() == 1) return branch;
    otherwise = make(Syntax::block, begin, nodes(std::move(branch)));
  }
}

Node Parser::while_statement() {
  const std::uint32_t begin = take().begin;
  Nodes parts = nodes(named_expression());
  parts.push_back(block());
  parts.push_back(block_after("else"));
  return make(Syntax::while_, begin, std::move(parts));
}

Node Parser::for_statement() {
  const std::uint32_t begin = here();
  accept("async");
  take();
  Nodes parts = nodes(targets());
  expect("in");
  parts.push_back(expressions());
  parts.push_back(block());
  parts.push_back(block_after("else"));
  return make(Syntax::for_, begin, std::move(parts));
}

Node Parser::try_statement() {
  const std::uint32_t begin = take().begin;
  Nodes parts = nodes(block(), Node{}, Node{});
  if (!at("except") && !at("finally")) expected("'except' or 'finally'");
  const bool starred = peek(1).is("*");
  while (at("except")) parts.push_back(handler(starred));
  parts[1] = block_after("else");
  parts[2] = block_after("finally");
  return make(Syntax::try_, begin, std::move(parts));
}

Node Parser::handler(bool starred) {
  const Token& keyword = take();
  if (accept("*") != starred) refuse(keyword, "one 'try' cannot have both 'except' and 'except*'");
  Node type = optional(starred || !at(":"), &Parser::expression);
  const std::string_view variable = accept("as") ? identifier() : "";
  return make(Syntax::handler, keyword.begin, nodes(std::move(type), block()), variable);
}

Node Parser::with_statement() {
  const std::uint32_t begin = here();
  accept("async");
  take();
  Nodes parts;
  if (at_parenthesized_items()) {
    take();
    items_until(")", &Parser::with_item, parts);
  } else {
    parts = separated(&Parser::with_item);
  }
  parts.insert(parts.begin(), block());
  return make(Syntax::with, begin, std::move(parts));
}

/// Tells `with (a, b as c):` from `with (a, b) as c:` and `with (a := b):`.
bool Parser::at_parenthesized_items() const {
  if (!at("(") || peek(1).is(")")) return false;
  bool has_as = false, is_expression = false;
  std::size_t ahead = 1;
  for (int depth = 1; depth > 0; ++ahead) {
    const Token& token = peek(ahead);
    if (depth == 1) {
      const bool starts_item = ahead == 1 || peek(ahead - 1).is(",");
      has_as |= token.is("as");
      is_expression |= token.is("for") || token.is("yield") || token.is(":=") || (starts_item && token.is("*"));
    }
    depth += token.opens() - token.closes();
  }
  return peek(ahead).is(":") && (has_as || !is_expression);
}

Node Parser::with_item() {
  const std::uint32_t begin = here();
  Node manager = expression();
  return make(Syntax::item, begin, nodes(std::move(manager), optional(accept("as"), &Parser::target)));
}

}  // namespace tegula::python

// The match statement.
#include "dsl/python/syntax/grammar.h"

namespace tegula::python {

/// `match` is also a name, but then its line cannot end in a colon.
bool Parser::at_match() const {
  if (!at("match")) return false;
  std::size_t ahead = 1;
  while (peek(ahead).kind != Token::newline) ++ahead;
  return peek(ahead - 1).is(":");
}

Node Parser::match_statement() {
  const std::uint32_t begin = take().begin;
  Nodes parts = nodes(item_or_tuple(&Parser::star_named_expression));
  if (parts[0].kind == Syntax::starred) expected("','");
  expect(":");
  if (!accept(Token::newline) || !accept(Token::indent)) expected("an indented block");
  while (!accept(Token::dedent)) parts.push_back(case_block());
  return make(Syntax::match, begin, std::move(parts));
}

Node Parser::case_block() {
  const std::uint32_t begin = here();
  expect("case");
  Nodes parts = nodes(item_or_tuple(&Parser::star_pattern));
  if (parts[0].kind == Syntax::starred) expected("','");
  parts.push_back(optional(accept("if"), &Parser::named_expression));
  parts.push_back(block());
  return make(Syntax::case_, begin, std::move(parts));
}

Node Parser::star_pattern() { return at("*") ? prefixed(Syntax::starred, &Parser::name) : pattern(); }

Node Parser::pattern() {
  const std::uint32_t begin = here();
  Node left = closed_pattern();
  while (accept("|")) left = make(Syntax::binary, begin, nodes(std::move(left), closed_pattern()), "|");
  if (!accept("as")) return left;
  return make(Syntax::named, begin, nodes(capture(), std::move(left)));
}

Node Parser::closed_pattern() {
  const std::uint32_t begin = here();
  if (at(Token::number) || at("-")) return number_pattern();
  if (at(Token::string) || at(Token::format_start) || at("None") || at("True") || at("False")) return atom();
  if (at("_")) return name();
  Nodes items;
  if (accept("[")) {
    items_until("]", &Parser::star_pattern, items);
    return make(Syntax::list, begin, std::move(items));
  }
  if (accept("(")) {
    items_until(")", &Parser::star_pattern, items);
    if (items.size() != 1 || tokens_[next_ - 2].is(",")) return make(Syntax::tuple, begin, std::move(items));
    if (items[0].kind == Syntax::starred) refuse(items[0], "a starred pattern needs a comma after it here");
    return std::move(items[0]);
  }
  if (accept("{")) {
    items_until("}", &Parser::mapping_item_pattern, items);
    return make(Syntax::dict, begin, std::move(items));
  }
  if (!at(Token::name)) expected("a pattern");
  Node value = dotted_pattern();
  if (!accept("(")) return value;
  items.push_back(std::move(value));
  items_until(")", &Parser::argument_pattern, items);
  const auto misplaced =
      std::ranges::is_sorted_until(items, {}, [](const Node& n) { return n.kind == Syntax::keyword; });
  if (misplaced != items.end()) refuse(*misplaced, "a positional pattern cannot follow a keyword pattern");
  return make(Syntax::call, begin, std::move(items));
}

/// Such as -1 or 2+3j.
Node Parser::number_pattern() {
  const std::uint32_t begin = here();
  const bool negative = accept("-");
  if (!at(Token::number)) expected("a number");
  Node number = atom();
  const bool is_real = number.kind != Syntax::imaginary;
  if (negative) number = make(Syntax::unary, begin, nodes(std::move(number)), "-");
  if (!is_real || !(at("+") || at("-"))) return number;
  const std::string_view sign = take().text;
  if (!at(Token::number) || number_from(peek()).kind != Syntax::imaginary) expected("an imaginary number");
  return make(Syntax::binary, begin, nodes(std::move(number), atom()), sign);
}

Node Parser::dotted_pattern() {
  const std::uint32_t begin = here();
  Node value = name();
  while (accept(".")) value = make(Syntax::attribute, begin, nodes(std::move(value)), identifier());
  return value;
}

Node Parser::argument_pattern() {
  if (!at(Token::name) || !peek(1).is("=")) return pattern();
  const Token& keyword = take();
  take();
  return make(Syntax::keyword, keyword.begin, nodes(pattern()), keyword.text);
}

Node Parser::mapping_item_pattern() {
  if (at("**")) {
    Node rest = prefixed(Syntax::double_starred, &Parser::capture);
    if (!peek(at(",") ? 1 : 0).is("}")) refuse(rest, "this must come last in its pattern");
    return rest;
  }
  const std::uint32_t begin = here();
  if (peek().opens() || (at(Token::name) && !peek(1).is("."))) expected("a literal or a dotted name");
  return pair(begin, at(Token::name) ? dotted_pattern() : closed_pattern(), &Parser::pattern);
}

Node Parser::capture() {
  if (at("_")) expected("a name to bind");
  return name();
}

}  // namespace tegula::python

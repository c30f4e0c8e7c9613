// Names, literals, and what brackets enclose.
#include <span>

#include "dsl/python/syntax/grammar.h"

namespace tegula::python {
namespace {

/// Joins it to the string before it, if there is one.
void add_text(std::vector<Node>& parts, std::uint32_t begin, std::uint32_t end, std::string text) {
  if (text.empty()) return;
  if (parts.empty() || parts.back().kind != Syntax::string) {
    parts.push_back({Syntax::string, begin, end, std::move(text)});
  } else {
    parts.back().text += text;
    parts.back().end = end;
  }
}

/// What lies between the first token and the last.
std::string without_comments(std::span<const Token> tokens) {
  std::string text;
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    bool in_comment = false;
    for (const char c : std::string_view(tokens[i - 1].text.end(), tokens[i].text.begin())) {
      in_comment = c == '#' || (in_comment && c != '\n');
      if (!in_comment) text += c;
    }
    if (i + 1 < tokens.size()) text += tokens[i].text;
  }
  return text;
}

}  // namespace

Node Parser::atom() {
  if (at(Token::name)) return name();
  if (at(Token::number)) return number_from(take());
  if (at(Token::string) || at(Token::format_start)) return strings();
  if (at("(")) return parenthesized();
  if (at("[")) return bracketed();
  if (at("{")) return braced();
  if (at("None")) return make(Syntax::none, take().begin);
  if (at("True")) return make(Syntax::true_, take().begin);
  if (at("False")) return make(Syntax::false_, take().begin);
  if (at("...")) return make(Syntax::ellipsis, take().begin);
  expected("an expression");
}

Node Parser::name() {
  const std::uint32_t begin = here();
  return make(Syntax::name, begin, {}, identifier());
}

Node Parser::parenthesized() {
  const std::uint32_t begin = take().begin;
  if (accept(")")) return make(Syntax::tuple, begin);
  const bool yields = at("yield");
  Node first = yields ? yield_or_expressions() : star_named_expression();
  if (!yields && !at(")")) return display(Syntax::tuple, begin, std::move(first), &Parser::star_named_expression, ")");
  if (first.kind == Syntax::starred) refuse(first, "a starred expression needs a comma after it here");
  expect(")");
  return first;
}

Node Parser::bracketed() {
  const std::uint32_t begin = take().begin;
  if (accept("]")) return make(Syntax::list, begin);
  return display(Syntax::list, begin, star_named_expression(), &Parser::star_named_expression, "]");
}

Node Parser::braced() {
  const std::uint32_t begin = take().begin, first_begin = here();
  if (accept("}")) return make(Syntax::dict, begin);
  if (at("**")) return display(Syntax::dict, begin, dict_item(), &Parser::dict_item, "}");
  const bool may_be_key = !at("*") && !peek(1).is(":=");
  Node first = star_named_expression();
  if (may_be_key && at(":")) {
    return display(Syntax::dict, begin, pair(first_begin, std::move(first), &Parser::expression), &Parser::dict_item,
                   "}");
  }
  return display(Syntax::set, begin, std::move(first), &Parser::star_named_expression, "}");
}

Node Parser::dict_item() {
  if (at("**")) return prefixed(Syntax::double_starred, &Parser::bitwise_or);
  const std::uint32_t begin = here();
  return pair(begin, expression(), &Parser::expression);
}

Node Parser::pair(std::uint32_t begin, Node key, Rule value) {
  expect(":");
  return make(Syntax::pair, begin, nodes(std::move(key), (this->*value)()));
}

/// What follows the first item: more of them, or the clauses of a comprehension.
Node Parser::display(Syntax kind, std::uint32_t begin, Node first, Rule item, std::string_view closing) {
  if (at_clause()) {
    Nodes parts = with_clauses(std::move(first));
    expect(closing);
    const char* makes = kind == Syntax::list ? "list" : kind == Syntax::set ? "set" : "dict";
    return make(Syntax::comprehension, begin, std::move(parts), kind == Syntax::tuple ? "generator" : makes);
  }
  if (!accept(",") && !at(closing)) expected("',' or '" + std::string(closing) + "'");
  Nodes items = nodes(std::move(first));
  items_until(closing, item, items);
  return make(kind, begin, std::move(items));
}

Parser::Nodes Parser::with_clauses(Node item) {
  if (item.kind == Syntax::starred || item.kind == Syntax::double_starred) {
    refuse(item, "a comprehension cannot unpack its items");
  }
  Nodes all = nodes(std::move(item));
  while (at_clause()) {
    const std::uint32_t begin = here();
    accept("async");
    expect("for");
    Nodes parts = nodes(targets());
    expect("in");
    do parts.push_back(disjunction());
    while (accept("if"));
    all.push_back(make(Syntax::clause, begin, std::move(parts)));
  }
  return all;
}

Node Parser::strings() {
  const std::uint32_t begin = here();
  const bool bytes = quoting_at(peek().text).bytes;
  bool formatted = false;
  Nodes parts;
  while (at(Token::string) || at(Token::format_start)) {
    const Token& token = take();
    const Quoting quoting = quoting_at(token.text);
    if (quoting.bytes != bytes) refuse(token, "bytes and strings cannot be joined");
    if (quoting.formatted) {
      formatted = true;
      format_parts(quoting, parts);
      take();
    } else {
      add_text(parts, token.begin, token.end(), unescape(source_, token, quoting));
    }
  }
  if (formatted) return make(Syntax::formatted, begin, std::move(parts));
  return {bytes ? Syntax::bytes : Syntax::string, begin, end_, parts.empty() ? "" : std::move(parts[0].text)};
}

void Parser::format_parts(const Quoting& quoting, Nodes& parts) {
  while (at(Token::format_text) || at("{")) {
    if (at("{")) {
      field(quoting, parts);
    } else {
      const Token& token = take();
      add_text(parts, token.begin, token.end(), unescape(source_, token, quoting));
    }
  }
}

void Parser::field(const Quoting& quoting, Nodes& parts) {
  const std::size_t first = next_;
  const std::uint32_t begin = take().begin;
  Node value = yield_or_expressions();
  std::string_view conversion;
  if (accept("=")) {
    add_text(parts, begin + 1, here(), without_comments({&tokens_[first], &peek() + 1}));
    if (!at(":")) conversion = "r";
  }
  if (accept("!")) {
    if (here() != end_ || !(at("r") || at("s") || at("a"))) expected("r, s or a right after '!'");
    conversion = take().text;
  }
  Node spec = absent();
  if (const std::uint32_t colon = here(); accept(":")) {
    Nodes spec_parts;
    format_parts(quoting, spec_parts);
    spec = make(Syntax::formatted, colon, std::move(spec_parts));
  }
  expect("}");
  parts.push_back(make(Syntax::field, begin, nodes(std::move(value), std::move(spec)), conversion));
}

}  // namespace tegula::python

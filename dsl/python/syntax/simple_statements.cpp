// Statements that have no block.
#include "dsl/python/syntax/grammar.h"

namespace tegula::python {
namespace {

bool is_single_target(const Node& node) {
  return node.kind == Syntax::name || node.kind == Syntax::attribute || node.kind == Syntax::subscript;
}

bool is_augmented_assignment(const Token& token) {
  constexpr std::string_view all[] = {"+=", "-=", "*=", "/=", "//=", "%=", "@=", "&=", "|=", "^=", "<<=", ">>=", "**="};
  return std::ranges::any_of(all, [&](std::string_view word) { return token.is(word); });
}

}  // namespace

void Parser::simple_statements(Nodes& all) {
  do all.push_back(simple_statement());
  while (accept(";") && !at(Token::newline));
  if (!accept(Token::newline)) expected("the end of the statement");
}

Node Parser::simple_statement() {
  const std::uint32_t begin = here();
  if (at("type") && peek(1).kind == Token::name) return type_alias();
  if (!at(Token::keyword)) return assignment_or_expression();
  if (accept("pass")) return make(Syntax::pass, begin);
  if (accept("break")) return make(Syntax::break_, begin);
  if (accept("continue")) return make(Syntax::continue_, begin);
  if (accept("return")) return make(Syntax::return_, begin, nodes(optional(at_expression(), &Parser::expressions)));
  if (accept("global")) return make(Syntax::global, begin, separated(&Parser::name));
  if (accept("nonlocal")) return make(Syntax::nonlocal, begin, separated(&Parser::name));
  if (accept("import")) return make(Syntax::import, begin, separated(&Parser::module_alias));
  if (at("from")) return import_from();
  if (at("del")) return deletion();
  if (accept("raise")) {
    Node exception = optional(at_expression(), &Parser::expression);
    if (!exception.is_absent() && accept("from")) expression();
    return make(Syntax::raise, begin, nodes(std::move(exception)));
  }
  if (accept("assert")) {
    Node test = expression();
    return make(Syntax::assert_, begin, nodes(std::move(test), optional(accept(","), &Parser::expression)));
  }
  return assignment_or_expression();
}

Node Parser::assignment_or_expression() {
  const std::uint32_t begin = here();
  Nodes parts = nodes(yield_or_expressions());
  if (at("=")) {
    while (accept("=")) {
      check_target(parts.back());
      parts.push_back(yield_or_expressions());
    }
    std::rotate(parts.begin(), parts.end() - 1, parts.end());
    return make(Syntax::assign, begin, std::move(parts));
  }
  if (accept(":")) {
    if (!is_single_target(parts[0])) refuse(parts[0], "only a name, an attribute or a subscript can be annotated");
    parts.push_back(expression());
    parts.push_back(optional(accept("="), &Parser::yield_or_expressions));
    return make(Syntax::annotated, begin, std::move(parts));
  }
  if (is_augmented_assignment(peek())) {
    if (!is_single_target(parts[0])) refuse(parts[0], "only a name, an attribute or a subscript can be updated");
    const std::string_view spelling = take().text;
    parts.push_back(yield_or_expressions());
    return make(Syntax::augmented, begin, std::move(parts), spelling.substr(0, spelling.size() - 1));
  }
  return make(Syntax::expression, begin, std::move(parts));
}

Node Parser::target() {
  Node node = at("*") ? prefixed(Syntax::starred, &Parser::primary) : primary();
  check_target(node);
  return node;
}

void Parser::check_target(const Node& node, bool deleted) const {
  if (node.kind == Syntax::tuple || node.kind == Syntax::list || (node.kind == Syntax::starred && !deleted)) {
    for (const Node& child : node.children) check_target(child, deleted);
  } else if (!is_single_target(node)) {
    refuse(node, deleted ? "cannot delete this expression" : "cannot assign to this expression");
  }
}

Parser::Nodes Parser::separated(Rule item) {
  Nodes items;
  do items.push_back((this->*item)());
  while (accept(","));
  return items;
}

Node Parser::deletion() {
  const std::uint32_t begin = take().begin;
  Nodes deleted;
  do check_target(deleted.emplace_back(primary()), /*deleted=*/true);
  while (accept(",") && at_expression());
  return make(Syntax::del, begin, std::move(deleted));
}

Node Parser::import_from() {
  const std::uint32_t begin = take().begin;
  std::string from;
  while (at(".") || at("...")) from += take().text;
  if (from.empty() || !at("import")) from += dotted_name();
  expect("import");
  Nodes aliases;
  if (const std::uint32_t star = here(); accept("*")) {
    aliases.push_back(make(Syntax::alias, star, nodes(absent()), "*"));
  } else if (accept("(")) {
    if (at(")")) expected("a name");
    items_until(")", &Parser::member_alias, aliases);
  } else {
    aliases = separated(&Parser::member_alias);
  }
  return make(Syntax::import_from, begin, std::move(aliases), from);
}

std::string Parser::dotted_name() {
  std::string dotted(identifier());
  while (accept(".")) (dotted += '.') += identifier();
  return dotted;
}

Node Parser::module_alias() {
  const std::uint32_t begin = here();
  const std::string imported = dotted_name();
  return make(Syntax::alias, begin, nodes(optional(accept("as"), &Parser::name)), imported);
}

Node Parser::member_alias() {
  const std::uint32_t begin = here();
  const std::string_view imported = identifier();
  return make(Syntax::alias, begin, nodes(optional(accept("as"), &Parser::name)), imported);
}

Node Parser::type_alias() {
  const std::uint32_t begin = take().begin;
  Node alias = name();
  skip_type_parameters();
  expect("=");
  return make(Syntax::type_alias, begin, nodes(std::move(alias), expression()));
}

}  // namespace tegula::python

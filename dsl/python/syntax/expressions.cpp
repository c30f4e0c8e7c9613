// Operators, calls and subscripts.
#include <optional>

#include "dsl/python/syntax/grammar.h"

namespace tegula::python {
namespace {

/// Of an operator that follows an operand.
std::optional<Precedence> precedence_of(const Token& token) {
  using enum Precedence;
  static constexpr std::pair<std::string_view, Precedence> operators[] = {
      {"or", or_},        {"and", and_},      {"<", comparison},  {">", comparison},  {"<=", comparison},
      {">=", comparison}, {"==", comparison}, {"!=", comparison}, {"in", comparison}, {"not", comparison},
      {"is", comparison}, {"|", bit_or},      {"^", bit_xor},     {"&", bit_and},     {"<<", shift},
      {">>", shift},      {"+", sum},         {"-", sum},         {"*", product},     {"/", product},
      {"//", product},    {"%", product},     {"@", product},     {"**", power}};
  if (token.kind > Token::symbol || token.is(",") || token.closes()) return std::nullopt;  // most tokens
  for (const auto& [spelling, precedence] : operators) {
    if (token.text == spelling) return precedence;
  }
  return std::nullopt;
}

Precedence tighter(Precedence precedence) { return static_cast<Precedence>(static_cast<int>(precedence) + 1); }

}  // namespace

bool Parser::at_expression() const {
  if (at(Token::name) || at(Token::number) || at(Token::string) || at(Token::format_start)) return true;
  constexpr std::string_view starts[] = {"(",   "[",    "{",    "-",     "+",   "~",      "*",
                                         "...", "None", "True", "False", "not", "lambda", "await"};
  return std::ranges::any_of(starts, [&](std::string_view word) { return at(word); });
}

Node Parser::yield_or_expressions() {
  const std::uint32_t begin = here();
  if (!accept("yield")) return expressions();
  if (accept("from")) return make(Syntax::yield_from, begin, nodes(expression()));
  return make(Syntax::yield, begin, nodes(optional(at_expression(), &Parser::expressions)));
}

Node Parser::star_expression() { return at("*") ? prefixed(Syntax::starred, &Parser::bitwise_or) : expression(); }

Node Parser::star_named_expression() { return at("*") ? star_expression() : named_expression(); }

Node Parser::named_expression() {
  if (!peek(1).is(":=") || !at(Token::name)) return expression();
  const std::uint32_t begin = here();
  Node variable = name();
  take();
  return make(Syntax::named, begin, nodes(std::move(variable), expression()));
}

Node Parser::expression() {
  const Descent descent(*this);
  if (at("lambda")) return lambda();
  const std::uint32_t begin = here();
  Node value = disjunction();
  if (!accept("if")) return value;
  Node test = disjunction();
  expect("else");
  return make(Syntax::conditional, begin, nodes(std::move(test), std::move(value), expression()));
}

Node Parser::lambda() {
  const std::uint32_t begin = take().begin;
  Node names = parameters(":");
  return make(Syntax::lambda, begin, nodes(std::move(names), expression()));
}

Node Parser::operation(Precedence loosest) {
  const Descent descent(*this);
  const std::uint32_t begin = here();
  Node left = operand(loosest);
  for (auto precedence = precedence_of(peek()); precedence >= loosest; precedence = precedence_of(peek())) {
    const std::string_view spelling = peek().text;
    Nodes operands = nodes(std::move(left));
    if (precedence == Precedence::comparison) {
      while (precedence_of(peek()) == precedence) operands.push_back(relation());
      left = make(Syntax::comparison, begin, std::move(operands));
    } else if (precedence <= Precedence::and_) {
      while (accept(spelling)) operands.push_back(operation(tighter(*precedence)));
      left = make(Syntax::logical, begin, std::move(operands), spelling);
    } else {
      take();
      operands.push_back(operation(precedence == Precedence::power ? Precedence::sign : tighter(*precedence)));
      left = make(Syntax::binary, begin, std::move(operands), spelling);
    }
  }
  return left;
}

Node Parser::operand(Precedence loosest) {
  const bool negation = at("not") && loosest <= Precedence::not_;
  if (negation || at("-") || at("+") || at("~")) {
    const Token& sign = take();
    return make(Syntax::unary, sign.begin, nodes(operation(negation ? Precedence::not_ : Precedence::sign)), sign.text);
  }
  return at("await") ? prefixed(Syntax::await, &Parser::primary) : primary();
}

Node Parser::relation() {
  const Token& first = take();
  std::string_view spelling = first.text;
  if (first.is("not")) {
    expect("in");
    spelling = "not in";
  } else if (first.is("is") && accept("not")) {
    spelling = "is not";
  }
  return make(Syntax::relation, first.begin, nodes(bitwise_or()), spelling);
}

Node Parser::primary() {
  const std::uint32_t begin = here();
  Node value = atom();
  while (at(".") || at("(") || at("[")) {
    Nodes parts = nodes(std::move(value));
    if (accept(".")) {
      value = make(Syntax::attribute, begin, std::move(parts), identifier());
    } else if (at("(")) {
      arguments(parts, /*of_call=*/true);
      value = make(Syntax::call, begin, std::move(parts));
    } else {
      take();
      parts.push_back(index());
      expect("]");
      value = make(Syntax::subscript, begin, std::move(parts));
    }
  }
  return value;
}

Node Parser::index() {
  const std::uint32_t begin = here();
  Node first = slice();
  if (!at(",") && first.kind != Syntax::starred) return first;
  Nodes items = nodes(std::move(first));
  while (accept(",") && !at("]")) items.push_back(slice());
  return make(Syntax::tuple, begin, std::move(items));
}

Node Parser::slice() {
  if (at("*")) return prefixed(Syntax::starred, &Parser::expression);
  if (peek(1).is(":=")) return named_expression();
  const std::uint32_t begin = here();
  Node start = optional(!at(":"), &Parser::expression);
  if (!accept(":")) return start;
  Node stop = optional(at_expression(), &Parser::expression);
  Node step = optional(accept(":") && at_expression(), &Parser::expression);
  return make(Syntax::slice, begin, nodes(std::move(start), std::move(stop), std::move(step)));
}

void Parser::arguments(Nodes& all, bool of_call) {
  const std::uint32_t begin = take().begin;
  bool named = false, unpacked = false;
  for (bool first = true; !accept(")"); first = false) {
    Node next = argument();
    if (next.kind == Syntax::keyword) {
      named = true;
    } else if (next.kind == Syntax::double_starred) {
      unpacked = true;
    } else if (unpacked || (named && next.kind != Syntax::starred)) {
      refuse(next, "a positional argument cannot follow a keyword argument");
    } else if (at_clause()) {
      Nodes parts = with_clauses(std::move(next));
      if (!of_call || !first || !accept(")")) refuse(parts[0], "this generator needs parentheses of its own");
      all.push_back(make(Syntax::comprehension, begin, std::move(parts), "generator"));
      return;
    }
    all.push_back(std::move(next));
    if (!accept(",") && !at(")")) expected("',' or ')'");
  }
}

Node Parser::argument() {
  if (at("*")) return prefixed(Syntax::starred, &Parser::expression);
  if (at("**")) return prefixed(Syntax::double_starred, &Parser::expression);
  if (!at(Token::name) || !peek(1).is("=")) return named_expression();
  const Token& keyword = take();
  take();
  return make(Syntax::keyword, keyword.begin, nodes(expression()), keyword.text);
}

}  // namespace tegula::python

#include "dsl/python/syntax/parser.h"

#include "dsl/python/syntax/grammar.h"
#include "dsl/support/format.h"
#include "dsl/support/limits.h"

namespace tegula::python {
namespace {

std::string describe(const Token& token) {
  switch (token.kind) {
    case Token::string:
    case Token::format_start: return "a string";
    case Token::newline: return "the end of the line";
    case Token::indent: return "an indent";
    case Token::dedent: return "the end of the block";
    case Token::end_of_file: return "the end of the file";
    default: return sformat("'{}'", token.text);
  }
}

}  // namespace

Node parse_module(const Source& source) { return Parser(source).whole_module(); }

Node parse_expression(const Source& source) { return Parser(source).whole_expression(); }

Node Parser::whole_module() {
  Nodes statements;
  while (!at(Token::end_of_file)) statement(statements);
  return make(Syntax::block, 0, std::move(statements));
}

Node Parser::whole_expression() {
  accept(Token::indent);
  Node value = item_or_tuple(&Parser::expression);
  accept(Token::newline);
  accept(Token::dedent);
  if (!at(Token::end_of_file)) expected("the end of the expression");
  return value;
}

const Token& Parser::take() {
  const Token& token = tokens_[next_];
  if (token.kind != Token::end_of_file) ++next_;
  if (token.kind < Token::newline) end_ = token.end();
  return token;
}

void Parser::expect(std::string_view word) {
  if (!accept(word)) expected(sformat("'{}'", word));
}

std::string_view Parser::identifier() {
  if (!at(Token::name)) expected("a name");
  return take().text;
}

void Parser::expected(std::string_view what) const {
  refuse(peek(), sformat("invalid syntax: expected {}, found {}", what, describe(peek())));
}

void Parser::refuse(const Token& token, std::string_view message) const {
  source_.refuse(token.begin, token.end(), message);
}

void Parser::refuse(const Node& node, std::string_view message) const { source_.refuse(node.begin, node.end, message); }

Node Parser::make(Syntax kind, std::uint32_t begin, Nodes children, std::string_view text) const {
  Node node{kind, begin, std::max(begin, end_), std::string(text), std::move(children)};
  for (const Node& child : node.children) node.height = std::max(node.height, child.height + 1);
  if (node.height > limits::tree_levels)
    refuse(node, sformat("this chain is more than {} levels deep", limits::tree_levels));
  return node;
}

Node Parser::prefixed(Syntax kind, Rule rule) {
  const std::uint32_t begin = take().begin;
  return make(kind, begin, nodes((this->*rule)()));
}

void Parser::items_until(std::string_view closing, Rule item, Nodes& items) {
  while (!accept(closing)) {
    items.push_back((this->*item)());
    if (!accept(",") && !at(closing)) expected(sformat("',' or '{}'", closing));
  }
}

Node Parser::item_or_tuple(Rule item) {
  const std::uint32_t begin = here();
  Node first = (this->*item)();
  if (!at(",")) return first;
  Nodes items = nodes(std::move(first));
  while (accept(",") && at_expression()) items.push_back((this->*item)());
  return make(Syntax::tuple, begin, std::move(items));
}

Parser::Descent::Descent(Parser& parser) : depth_(parser.depth_) {
  if (depth_ == limits::descents) {
    parser.refuse(parser.peek(), sformat("this expression nests more than {} levels deep", limits::descents));
  }
  ++depth_;
}

}  // namespace tegula::python

// The parser's rules. It descends recursively, and never backtracks: where Python's grammar needs to, it looks ahead.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "dsl/python/syntax/lexer.h"
#include "dsl/python/syntax/literals.h"
#include "dsl/python/syntax/tree.h"

namespace tegula::python {

/// From the loosest.
enum class Precedence { or_, and_, not_, comparison, bit_or, bit_xor, bit_and, shift, sum, product, sign, power };

class Parser {
 public:
  explicit Parser(const Source& source) : source_(source), tokens_(tokenize(source)) {}

  Node whole_module();
  Node whole_expression();

 private:
  using Nodes = std::vector<Node>;
  using Rule = Node (Parser::*)();

  // parser.cpp: reading tokens and making nodes.
  const Token& peek(std::size_t ahead = 0) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }
  std::uint32_t here() const { return tokens_[next_].begin; }
  bool at(std::string_view word) const { return tokens_[next_].is(word); }
  bool at(Token::Kind kind) const { return tokens_[next_].kind == kind; }
  bool accept(std::string_view word) { return at(word) && (take(), true); }
  bool accept(Token::Kind kind) { return at(kind) && (take(), true); }
  const Token& take();
  void expect(std::string_view word);
  std::string_view identifier();
  [[noreturn]] void expected(std::string_view what) const;
  [[noreturn]] void refuse(const Token& token, std::string_view message) const;
  [[noreturn]] void refuse(const Node& node, std::string_view message) const;

  /// A node from `begin` to the last token taken.
  Node make(Syntax kind, std::uint32_t begin, Nodes children = {}, std::string_view text = {}) const;
  Node absent() const { return {Syntax::absent, end_, end_}; }
  Node optional(bool present, Rule rule) { return present ? (this->*rule)() : absent(); }
  /// Takes a token, and makes a node of what follows it.
  Node prefixed(Syntax kind, Rule rule);
  /// Adds items between commas, with perhaps a comma after the last, and takes the closing bracket.
  void items_until(std::string_view closing, Rule item, Nodes& items);
  /// One item, or a tuple with no brackets.
  Node item_or_tuple(Rule item);

  /// At most one argument may take tokens, as compilers evaluate arguments in different orders.
  template <class... N>
  static Nodes nodes(N&&... each) {
    Nodes all;
    all.reserve(sizeof...(each));
    (all.push_back(std::forward<N>(each)), ...);
    return all;
  }

  /// Bounds the recursion that brackets and indents do not, as in `- - - x`.
  class Descent {
   public:
    explicit Descent(Parser& parser);
    Descent(const Descent&) = delete;
    ~Descent() { --depth_; }

   private:
    int& depth_;
  };

  // expressions.cpp
  bool at_expression() const;
  Node yield_or_expressions();
  Node expressions() { return item_or_tuple(&Parser::star_expression); }
  Node star_expression();
  Node star_named_expression();
  Node named_expression();
  Node expression();
  Node lambda();
  Node disjunction() { return operation(Precedence::or_); }
  Node bitwise_or() { return operation(Precedence::bit_or); }
  Node operation(Precedence loosest);
  Node operand(Precedence loosest);
  Node relation();
  Node primary();
  Node index();
  Node slice();
  void arguments(Nodes& all, bool of_call);
  Node argument();

  // atoms.cpp
  Node atom();
  Node name();
  Node parenthesized();
  Node bracketed();
  Node braced();
  Node dict_item();
  Node pair(std::uint32_t begin, Node key, Rule value);
  Node display(Syntax kind, std::uint32_t begin, Node first, Rule item, std::string_view closing);
  bool at_clause() const { return at("for") || at("async"); }
  Nodes with_clauses(Node item);
  Node strings();
  void format_parts(const Quoting& quoting, Nodes& parts);
  void field(const Quoting& quoting, Nodes& parts);

  // simple_statements.cpp
  void simple_statements(Nodes& all);
  Node simple_statement();
  Node assignment_or_expression();
  Node target();
  Node targets() { return item_or_tuple(&Parser::target); }
  void check_target(const Node& node, bool deleted = false) const;
  Nodes separated(Rule item);
  Node deletion();
  Node import_from();
  std::string dotted_name();
  Node module_alias();
  Node member_alias();
  Node type_alias();

  // compound_statements.cpp
  void statement(Nodes& all);
  Node block();
  Node block_after(std::string_view keyword);
  Node if_statement();
  Node while_statement();
  Node for_statement();
  Node try_statement();
  Node handler(bool starred);
  Node with_statement();
  bool at_parenthesized_items() const;
  Node with_item();

  // definitions.cpp
  Node definition();
  Node function(Node decorators);
  Node class_definition(Node decorators);
  void skip_type_parameters();
  Node type_parameter();
  Node parameters(std::string_view closing);
  Node parameter(Syntax kind, std::uint32_t begin, bool annotated);

  // patterns.cpp
  bool at_match() const;
  Node match_statement();
  Node case_block();
  Node star_pattern();
  Node pattern();
  Node closed_pattern();
  Node number_pattern();
  Node dotted_pattern();
  Node argument_pattern();
  Node mapping_item_pattern();
  Node capture();

  const Source& source_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  /// Of the last token taken, not counting newlines and indents.
  std::uint32_t end_ = 0;
  int depth_ = 0;
};

}  // namespace tegula::python

#include "dsl/python/syntax/lexer.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <utility>

#include "dsl/python/syntax/literals.h"
#include "dsl/python/syntax/unicode.h"
#include "dsl/support/format.h"
#include "dsl/support/limits.h"

namespace tegula::python {
namespace {

bool is_keyword(std::string_view word) {
  static constexpr std::string_view keywords[] = {
      "False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
      "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
      "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
      "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield"};
  return std::ranges::find(keywords, word) != std::end(keywords);
}

/// 0 if the text starts with no operator or punctuation.
std::uint32_t symbol_size(std::string_view text) {
  if (std::string_view("()[]{},;~").find(text[0]) != std::string_view::npos) return 1;
  if (text[0] == '.') return text.starts_with("...") ? 3 : 1;
  if (text.starts_with("->")) return 2;
  if (std::string_view("=:*/<>+-%&|^@!").find(text[0]) == std::string_view::npos) return 0;
  const bool doubled = text[1] == text[0] && std::string_view("*/<>").find(text[0]) != std::string_view::npos;
  return 1 + doubled + (text[1 + doubled] == '=');
}

/// A tab goes to the next multiple of 8. Lines must compare the same way if it counts as one space.
struct Indent {
  std::size_t columns = 0, characters = 0;
};

class Lexer {
 public:
  explicit Lexer(const Source& source) : source_(source), text_(source.text()) { tokens_.reserve(text_.size() / 6); }

  std::vector<Token> run() && {
    while (at_ < text_.size()) line();
    for (; indents_.size() > 1; indents_.pop_back()) take(Token::dedent, 0);
    take(Token::end_of_file, 0);
    return std::move(tokens_);
  }

 private:
  char peek(std::uint32_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  std::string_view rest() const { return text_.substr(at_); }
  [[noreturn]] void refuse(std::uint32_t at, std::string_view message) const { source_.refuse(at, at + 1, message); }

  void add(Token::Kind kind, std::uint32_t begin) {
    if (tokens_.size() == limits::tokens) refuse(begin, sformat("the file has more than {} tokens", limits::tokens));
    tokens_.push_back({kind, begin, text_.substr(begin, at_ - begin)});
  }
  void take(Token::Kind kind, std::size_t size) { add(kind, std::exchange(at_, at_ + size)); }

  void line() {
    const Indent indent = measure_indent();
    skip_space();
    if (peek() == '\n') {
      ++at_;
      return;
    }
    indent_to(indent);
    for (; peek() != '\n'; skip_space()) token();
    take(Token::newline, 1);
  }

  Indent measure_indent() {
    while (peek() == '\\') skip_continuation();
    for (Indent indent;; ++at_) {
      switch (peek()) {
        case ' ': indent = {indent.columns + 1, indent.characters + 1}; break;
        case '\t': indent = {indent.columns / 8 * 8 + 8, indent.characters + 1}; break;
        case '\f': indent = {}; break;
        default: return indent;
      }
    }
  }

  void indent_to(Indent indent) {
    bool consistent = indent.characters > indents_.back().characters;
    if (indent.columns > indents_.back().columns) {
      if (indents_.size() == limits::indents)
        refuse(at_, sformat("blocks nest {} deep, which is too deep", limits::indents));
      indents_.push_back(indent);
      take(Token::indent, 0);
    } else {
      for (; indent.columns < indents_.back().columns; indents_.pop_back()) take(Token::dedent, 0);
      if (indent.columns != indents_.back().columns) refuse(at_, "this indentation matches no enclosing block");
      consistent = indent.characters == indents_.back().characters;
    }
    if (!consistent) refuse(at_, "inconsistent use of tabs and spaces in indentation");
  }

  void skip_continuation() {
    if (peek(1) != '\n') refuse(at_, "a backslash that continues a line must be its last character");
    if (peek(2) == '\0') refuse(at_, "the file ends after a backslash");
    at_ += 2;
  }

  void skip_space() {
    while (true) {
      const char c = peek();
      if (c == ' ' || c == '\t' || c == '\f' || (c == '\n' && !brackets_.empty())) {
        ++at_;
      } else if (c == '#') {
        at_ = static_cast<std::uint32_t>(text_.find('\n', at_));
      } else if (c == '\\') {
        skip_continuation();
      } else {
        return;
      }
    }
  }

  void token() {
    const char c = peek();
    if (c == '\0') refuse(brackets_.back(), sformat("'{}' was never closed", text_[brackets_.back()]));
    if (llvm::isDigit(c) || (c == '.' && llvm::isDigit(peek(1)))) {
      take(Token::number, end_of_number(source_, at_) - at_);
    } else if (const Quoting quoting = quoting_at(rest()); !quoting.quote.empty()) {
      quoting.formatted ? formatted(quoting) : string(quoting);
    } else if (const std::uint32_t size = name_size()) {
      take(is_keyword(text_.substr(at_, size)) ? Token::keyword : Token::name, size);
    } else {
      symbol();
    }
  }

  std::uint32_t name_size() const {
    for (std::uint32_t size = 0;;) {
      while (llvm::isAlnum(peek(size)) || peek(size) == '_') ++size;
      if (llvm::isASCII(peek(size))) return size;
      const Character next = first_character(text_.substr(at_ + size));
      if (!may_be_in_name(next.code)) return size;
      size += next.size;
    }
  }

  void symbol() {
    const std::uint32_t begin = at_, size = symbol_size(rest());
    if (size == 0) refuse(at_, sformat("invalid character U+{:04X}", unsigned{first_character(rest()).code}));
    take(Token::symbol, size);
    if (tokens_.back().opens()) {
      if (brackets_.size() == limits::brackets)
        refuse(begin, sformat("brackets nest more than {} deep", limits::brackets));
      brackets_.push_back(begin);
    } else if (tokens_.back().closes()) {
      if (brackets_.empty()) refuse(begin, sformat("unmatched '{}'", text_[begin]));
      const char opening = text_[brackets_.back()], closing = text_[begin];
      if (closing != (opening == '(' ? ')' : opening == '[' ? ']' : '}')) {
        refuse(begin,
               sformat("'{}' does not match the '{}' on line {}", closing, opening, source_.line_of(brackets_.back())));
      }
      brackets_.pop_back();
    }
  }

  bool at_quote(const Quoting& quoting) const {
    return peek() == quoting.quote[0] && rest().starts_with(quoting.quote);
  }

  /// Steps over a character or an escape of the string that starts at `begin`.
  void skip_character(const Quoting& quoting, std::uint32_t begin) {
    const char c = peek();
    if (c == '\0' || (c == '\n' && quoting.quote.size() == 1)) refuse(begin, "this string is never closed");
    ++at_;
    if (c != '\\' || peek() == '{' || peek() == '}') return;
    const bool named = quoting.formatted && !quoting.raw && rest().starts_with("N{");
    ++at_;
    if (!named) return;
    at_ = static_cast<std::uint32_t>(text_.find_first_of("}'\"\n", at_));
    at_ += peek() == '}';
  }

  void string(const Quoting& quoting) {
    const std::uint32_t begin = at_;
    for (at_ += quoting.size; !at_quote(quoting);) skip_character(quoting, begin);
    at_ += static_cast<std::uint32_t>(quoting.quote.size());
    add(Token::string, begin);
  }

  void formatted(const Quoting& quoting) {
    const std::uint32_t begin = at_;
    take(Token::format_start, quoting.size);
    format_parts(quoting, begin, /*in_spec=*/false);
    if (peek() == '}') refuse(at_, "a single '}' is not allowed in an f-string");
    take(Token::format_end, quoting.quote.size());
  }

  /// Text and fields, up to the closing quote or brace.
  void format_parts(const Quoting& quoting, std::uint32_t begin, bool in_spec) {
    while (true) {
      const std::uint32_t text_begin = at_;
      while (!at_quote(quoting) && !(in_spec && peek() == '\n' && quoting.quote.size() == 1)) {
        if (peek() != '{' && peek() != '}') {
          skip_character(quoting, begin);
        } else if (!in_spec && peek(1) == peek()) {
          at_ += 2;
        } else {
          break;
        }
      }
      if (at_ > text_begin) add(Token::format_text, text_begin);
      if (peek() != '{') return;
      field(quoting, begin);
    }
  }

  void field(const Quoting& quoting, std::uint32_t begin) {
    symbol();
    const std::size_t depth = brackets_.size();
    for (skip_space(); brackets_.size() > depth || (peek() != ':' && peek() != '}'); skip_space()) token();
    if (peek() == ':') {
      take(Token::symbol, 1);
      format_parts(quoting, begin, /*in_spec=*/true);
      skip_space();
      if (peek() != '}') refuse(brackets_.back(), "'{' was never closed");
    }
    symbol();
  }

  const Source& source_;
  std::string_view text_;
  std::uint32_t at_ = 0;
  std::vector<Token> tokens_;
  std::vector<Indent> indents_{Indent{}};
  /// Where those that are open were opened.
  std::vector<std::uint32_t> brackets_;
};

}  // namespace

std::vector<Token> tokenize(const Source& source) { return Lexer(source).run(); }

}  // namespace tegula::python

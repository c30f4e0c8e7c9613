// Cuts Python source into tokens.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "dsl/python/syntax/source.h"

namespace tegula::python {

struct Token {
  enum Kind : std::uint8_t {
    name,  // soft keywords too, such as `match`
    keyword,
    symbol,
    number,
    string,
    // f"a{x:4}" is format_start, format_text, `{`, `x`, `:`, format_text, `}` and format_end.
    format_start,
    format_text,
    format_end,
    newline,
    indent,
    dedent,
    end_of_file,
  };

  Kind kind;
  std::uint32_t begin;
  std::string_view text;

  std::uint32_t end() const { return begin + static_cast<std::uint32_t>(text.size()); }
  bool is(std::string_view word) const { return kind <= symbol && text == word; }
  bool opens() const { return is("(") || is("[") || is("{"); }
  bool closes() const { return is(")") || is("]") || is("}"); }
};

/// Brackets and indents match, and nest no deeper than Python allows. Every logical line ends in a newline.
std::vector<Token> tokenize(const Source& source);

}  // namespace tegula::python

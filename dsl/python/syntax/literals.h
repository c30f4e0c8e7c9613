// How numbers and strings are spelled, and what they mean.
#pragma once

#include <string>
#include <string_view>

#include "dsl/python/syntax/lexer.h"
#include "dsl/python/syntax/tree.h"

namespace tegula::python {

/// Where the number that starts at `begin` ends. Throws Error if it is malformed.
std::uint32_t end_of_number(const Source& source, std::uint32_t begin);

Node number_from(const Token& token);

/// How a string opens.
struct Quoting {
  bool raw = false, bytes = false, formatted = false;
  /// One or three characters. Empty if no string opens there.
  std::string_view quote{};
  /// Of the prefix and the quote.
  std::uint32_t size = 0;
};

Quoting quoting_at(std::string_view text);

/// The characters of a string or format_text token. \N{...} is left as written.
std::string unescape(const Source& source, const Token& token, const Quoting& quoting);

}  // namespace tegula::python

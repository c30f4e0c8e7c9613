// UTF-8, and the other encodings that a Python file may declare.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tegula::python {

struct Character {
  char32_t code = 0;
  /// In bytes, or 0 where they are not UTF-8.
  unsigned size = 0;
};

Character first_character(std::string_view utf8);
void append_utf8(std::string& text, char32_t code);

/// For a character beyond ASCII. This is more lenient than Unicode's tables: it rules out the spaces, punctuation and
/// symbols that get pasted into code.
bool may_be_in_name(char32_t code);

/// What a `coding:` comment on the first two lines names, in lower case and with hyphens. Empty for UTF-8.
std::string declared_encoding(std::string_view text);

/// Nothing if the encoding is unknown, or the bytes are not in it.
std::optional<std::string> to_utf8(std::string bytes, const std::string& encoding);

}  // namespace tegula::python

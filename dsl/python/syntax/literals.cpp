#include "dsl/python/syntax/literals.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "dsl/python/syntax/unicode.h"
#include "dsl/support/format.h"

namespace tegula::python {
namespace {

unsigned base_of(std::string_view number) {
  if (number.size() < 2 || number[0] != '0') return 10;
  const char letter = llvm::toLower(number[1]);
  return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
}

bool is_digit(char c, unsigned base) { return llvm::hexDigitValue(c) < base; }

/// Takes up to `most` digits off the text. Gives their value and how many there were.
std::pair<char32_t, int> take_digits(std::string_view& text, unsigned base, int most) {
  char32_t value = 0;
  int count = 0;
  for (; count < most && !text.empty() && is_digit(text[0], base); ++count, text.remove_prefix(1)) {
    value = value * base + llvm::hexDigitValue(text[0]);
  }
  return {value, count};
}

/// Takes what follows a backslash off the text, and appends its meaning. False if it is malformed.
bool take_escape(std::string_view& text, bool bytes, std::string& result) {
  constexpr std::string_view letters = "\\'\"abfnrtv", meanings = "\\'\"\a\b\f\n\r\t\v";
  const auto append = [&](char32_t code) {
    bytes ? result.push_back(static_cast<char>(code)) : append_utf8(result, code);
  };
  const char letter = text.empty() ? '\0' : text[0];
  if (letter == '\n') {
    text.remove_prefix(1);
  } else if (const std::size_t index = letters.find(letter); index != std::string_view::npos) {
    text.remove_prefix(1);
    result += meanings[index];
  } else if (is_digit(letter, 8)) {
    append(take_digits(text, 8, 3).first);
  } else if (letter == 'x' || (!bytes && llvm::toLower(letter) == 'u')) {
    text.remove_prefix(1);
    const int wanted = letter == 'x' ? 2 : letter == 'u' ? 4 : 8;
    const auto [code, count] = take_digits(text, 16, wanted);
    if (count < wanted || code > 0x10ffff) return false;
    append(code);
  } else if (letter == 'N' && !bytes) {
    const std::size_t last = text.find('}');
    if (!text.starts_with("N{") || last == std::string_view::npos || last == 2) return false;
    (result += '\\') += text.substr(0, last + 1);
    text.remove_prefix(last + 1);
  } else {
    result += '\\';
  }
  return true;
}

}  // namespace

std::uint32_t end_of_number(const Source& source, std::uint32_t begin) {
  const std::string_view text = source.text();  // its last newline stops every scan
  const unsigned base = base_of(text.substr(begin));
  std::uint32_t at = begin;
  const auto refuse = [&] { source.refuse(begin, at + 1, "invalid number"); };
  const auto skip = [&](std::string_view any) {
    const bool found = any.find(text[at]) != std::string_view::npos;
    at += found;
    return found;
  };
  const auto skip_digits = [&] {
    do {
      if (!is_digit(text[at], base)) refuse();
      while (is_digit(text[at], base)) ++at;
    } while (skip("_"));
  };

  if (base != 10) {
    at += 2;
    skip("_");
    skip_digits();
  } else {
    if (text[at] != '.') skip_digits();
    const std::uint32_t whole = at;
    if (skip(".") && llvm::isDigit(text[at])) skip_digits();
    if (!text.substr(at).starts_with("else") && skip("eE")) {
      skip("+-");
      skip_digits();
    }
    skip("jJ");
    if (at == whole && text[begin] == '0' && text.find_first_not_of("0_", begin) < at) {
      source.refuse(begin, at, "an integer cannot start with 0; an octal one starts with 0o");
    }
  }

  // `1if x else 2` is allowed.
  constexpr std::string_view keywords[] = {"and", "else", "for", "if", "in", "is", "not", "or"};
  const auto follows = [&](std::string_view word) { return text.substr(at).starts_with(word); };
  if ((llvm::isAlnum(text[at]) || text[at] == '_') && std::ranges::none_of(keywords, follows)) refuse();
  return at;
}

Node number_from(const Token& token) {
  Node number{Syntax::integer, token.begin, token.end()};
  for (const char c : token.text) {
    if (c != '_') number.text += llvm::toLower(c);
  }
  if (number.text.ends_with('j')) {
    number.kind = Syntax::imaginary;
    number.text.pop_back();
  } else if (base_of(number.text) == 10 && number.text.find_first_of(".e") != std::string::npos) {
    number.kind = Syntax::real;
  }
  return number;
}

Quoting quoting_at(std::string_view text) {
  Quoting quoting;
  for (; quoting.size < text.size(); ++quoting.size) {
    const char c = llvm::toLower(text[quoting.size]);
    if (c == '"' || c == '\'') {
      const std::string_view three = text.substr(quoting.size, 3);
      quoting.quote = std::ranges::count(three, c) == 3 ? three : three.substr(0, 1);
      quoting.size += static_cast<std::uint32_t>(quoting.quote.size());
      return quoting;
    }
    if (c == 'r' && !quoting.raw && llvm::toLower(text[0]) != 'u') {
      quoting.raw = true;
    } else if ((c == 'b' || c == 'f') && quoting.size == unsigned{quoting.raw}) {
      (c == 'b' ? quoting.bytes : quoting.formatted) = true;
    } else if (c != 'u' || quoting.size > 0) {
      break;
    }
  }
  return {};
}

std::string unescape(const Source& source, const Token& token, const Quoting& quoting) {
  std::string_view text = token.text;
  if (!quoting.formatted) text = text.substr(quoting.size, text.size() - quoting.size - quoting.quote.size());
  const auto offset = [&] { return static_cast<std::uint32_t>(text.data() - source.text().data()); };
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const std::uint32_t begin = offset();
    const char c = text[0];
    if (quoting.bytes && !llvm::isASCII(c)) source.refuse(begin, begin, "bytes can only contain ASCII characters");
    text.remove_prefix(quoting.formatted && (c == '{' || c == '}') ? 2 : 1);
    if (c != '\\' || quoting.raw) {
      result += c;
    } else if (!take_escape(text, quoting.bytes, result)) {
      source.refuse(begin, offset(), sformat("invalid \\{} escape", source.text()[begin + 1]));
    }
  }
  return result;
}

}  // namespace tegula::python

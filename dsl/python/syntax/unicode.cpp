#include "dsl/python/syntax/unicode.h"

#include <iconv.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <bit>
#include <cstdint>

namespace tegula::python {
namespace {

/// Emacs adds a suffix, as in utf-8-unix.
bool is_one_of(std::string_view encoding, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names, [&](std::string_view name) {
    return encoding.starts_with(name) && (encoding.size() == name.size() || encoding[name.size()] == '-');
  });
}

std::string encoding_in(llvm::StringRef comment) {
  while (!comment.empty()) {
    comment = comment.split("coding").second;
    if (!comment.consume_front(":") && !comment.consume_front("=")) continue;
    const auto is_in_name = [](char c) { return llvm::isAlnum(c) || c == '-' || c == '_' || c == '.'; };
    std::string name = comment.ltrim(" \t").take_while(is_in_name).lower();
    std::ranges::replace(name, '_', '-');
    if (!name.empty()) return name;
  }
  return {};
}

}  // namespace

Character first_character(std::string_view utf8) {
  const auto lead = static_cast<unsigned char>(utf8[0]);
  const unsigned size = std::countl_one(lead);
  if (size == 0) return {lead, 1};
  if (size == 1 || size > 4 || size > utf8.size()) return {};
  char32_t code = lead & (0x7f >> size);
  for (const char byte : utf8.substr(1, size - 1)) {
    if ((byte & 0xc0) != 0x80) return {};
    code = code << 6 | (byte & 0x3f);
  }
  constexpr char32_t least[] = {0x80, 0x800, 0x10000};
  if (code < least[size - 2] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) return {};
  return {code, size};
}

void append_utf8(std::string& text, char32_t code) {
  const int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  constexpr unsigned marks[] = {0, 0xc0, 0xe0, 0xf0};
  text += static_cast<char>(marks[trailing] | code >> 6 * trailing);
  for (int i = trailing - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3f));
}

bool may_be_in_name(char32_t code) {
  struct Range {
    char32_t first, last;
  };
  static constexpr Range others[] = {
      {0x80, 0xa9},     {0xab, 0xb4},     {0xb6, 0xb6},     {0xb8, 0xb9},      {0xbb, 0xbf},     {0xd7, 0xd7},
      {0xf7, 0xf7},     {0x2000, 0x203e}, {0x2041, 0x2053}, {0x2055, 0x2070},  {0x2074, 0x207e}, {0x2080, 0x208e},
      {0x20a0, 0x20cf}, {0x2190, 0x2bff}, {0x3000, 0x3004}, {0x3008, 0x3020},  {0xfeff, 0xff0f}, {0xff1a, 0xff20},
      {0xff3b, 0xff3e}, {0xff5b, 0xff65}, {0xffe0, 0xffff}, {0x1f000, 0x1faff}};
  return std::ranges::none_of(others, [&](Range range) { return range.first <= code && code <= range.last; });
}

std::string declared_encoding(std::string_view text) {
  llvm::StringRef rest(text.data(), text.size());
  for (int i = 0; i < 2; ++i, rest = rest.split('\n').second) {
    const llvm::StringRef line = rest.split('\n').first.ltrim(" \t\f");
    if (!line.empty() && line.front() != '#') break;
    std::string name = encoding_in(line);
    if (is_one_of(name, {"utf-8", "utf8"})) break;
    if (!name.empty()) return name;
  }
  return {};
}

std::optional<std::string> to_utf8(std::string bytes, const std::string& encoding) {
  std::string text;
  if (is_one_of(encoding, {"latin-1", "latin1", "iso-8859-1", "iso-latin-1"})) {
    for (const unsigned char byte : bytes) append_utf8(text, byte);
    return text;
  }
  const iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  text.resize(4 * bytes.size());
  char *from = bytes.data(), *to = text.data();
  std::size_t unread = bytes.size(), room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread > 0) return std::nullopt;
  text.resize(text.size() - room);
  return text;
}

}  // namespace tegula::python

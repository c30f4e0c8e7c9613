#pragma once

#include <llvm/Support/ConvertUTF.h>

#include <algorithm>
#include <string_view>

namespace tegula {

inline bool is_utf8(std::string_view text) {
  const auto* bytes = reinterpret_cast<const llvm::UTF8*>(text.data());
  return llvm::isLegalUTF8String(&bytes, bytes + text.size());
}

inline bool starts_character(char byte) { return (byte & 0xc0) != 0x80; }

inline std::size_t count_characters(std::string_view utf8) { return std::ranges::count_if(utf8, starts_character); }

/// As much of the text's start as fits in so many bytes.
inline std::string_view whole_characters(std::string_view utf8, std::size_t bytes) {
  while (bytes > 0 && bytes < utf8.size() && !starts_character(utf8[bytes])) --bytes;
  return utf8.substr(0, bytes);
}

}  // namespace tegula

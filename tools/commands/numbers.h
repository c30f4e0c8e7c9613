#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace tegula::tools {

/// Gives nothing unless the whole text is one decimal number that fits.
template <class T>
std::optional<T> parse_exactly(std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

}  // namespace tegula::tools

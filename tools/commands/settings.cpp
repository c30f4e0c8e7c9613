#include "tools/commands/settings.h"

#include <algorithm>
#include <cmath>

#include "tools/commands/numbers.h"

namespace tegula::tools {
namespace {

/// Spaces may stand round the number.
template <class T>
std::optional<T> parse_number(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return parse_exactly<T>(text);
}

std::optional<double> parse_finite(std::string_view text) {
  const auto value = parse_number<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

template <int LEAST>
std::optional<std::int64_t> parse_whole(std::string_view text) {
  const auto value = parse_number<std::int64_t>(text);
  return value && *value >= LEAST ? value : std::nullopt;
}

template <int COUNT, char SEPARATOR, int LEAST>
std::optional<std::array<std::int64_t, COUNT>> parse_list(std::string_view text) {
  if (std::ranges::count(text, SEPARATOR) != COUNT - 1) return std::nullopt;
  std::array<std::int64_t, COUNT> values{};
  for (std::int64_t& value : values) {
    const std::size_t end = text.find(SEPARATOR);
    const auto item = parse_whole<LEAST>(text.substr(0, end));
    if (!item) return std::nullopt;
    value = *item;
    if (end != text.npos) text.remove_prefix(end + 1);
  }
  return values;
}

/// Python's `str` gives the capitals.
std::optional<bool> parse_switch(std::string_view text) {
  if (text == "true" || text == "True") return true;
  if (text == "false" || text == "False") return false;
  return std::nullopt;
}

}  // namespace

namespace settings {
const Setting<std::int64_t> features{"features", "a whole number", parse_whole<0>};
const Setting<std::array<std::int64_t, 2>> chunk{"chunk", "rows and columns above 0, as in 32x64",
                                                 parse_list<2, 'x', 1>};
const Setting<std::array<std::int64_t, 8>> hash{"hash", "eight whole numbers between commas", parse_list<8, ',', 0>};
const Setting<double> scale{"scale", "a finite number", parse_finite};
const Setting<double> tau{"tau", "a finite number", parse_finite};
const Setting<bool> tf32{"tf32", "true or false", parse_switch};
}  // namespace settings

}  // namespace tegula::tools

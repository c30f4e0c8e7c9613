#include "dsl/support/site.h"

#include <algorithm>

#include "dsl/support/format.h"

namespace tegula {
namespace {

constexpr int most_callers = 20;

std::size_t count_characters(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; });
}

std::string excerpt(const detail::Site& site) {
  const auto column = static_cast<std::size_t>(site.part.data() - site.line.data());
  const std::size_t indent = std::min(site.line.find_first_not_of(" \t"), column);
  std::string line(site.line.substr(indent));
  std::ranges::replace(line, '\t', ' ');
  const std::string gap(count_characters(site.line.substr(indent, column - indent)), ' ');
  const std::string tail(std::max<std::size_t>(count_characters(site.part), 1) - 1, '~');
  return sformat("\n    {}\n    {}^{}", line, gap, tail);
}

}  // namespace

std::string message_at(Location location, std::string_view message) {
  std::string text = sformat("{}: {}", location, message);
  // The language spells its remedies for C++.
  for (std::size_t at = 0; location.site && (at = text.find("tl::", at)) != std::string::npos;)
    text.replace(at, 4, "tl.");
  for (int callers = 0; location.site; location = location.site->caller, ++callers) {
    if (callers > most_callers) return text + "\n  called from ...";
    if (callers > 0) text += sformat("\n  called from {}", location);
    text += excerpt(*location.site);
  }
  return text;
}

}  // namespace tegula

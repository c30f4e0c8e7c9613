#include "dsl/support/site.h"

#include <algorithm>

#include "dsl/support/format.h"
#include "dsl/support/utf8.h"

namespace tegula {
namespace {

constexpr int most_callers = 20;
/// How much of a long line is shown, before the caret and from it on.
constexpr std::size_t most_context = 200;

std::string excerpt(const detail::Site& site) {
  const auto column = static_cast<std::size_t>(site.part.data() - site.line.data());
  const std::size_t earliest = whole_characters(site.line, column - std::min(column, most_context)).size();
  const std::size_t start = std::min(site.line.find_first_not_of(" \t", earliest), column);
  const std::string_view before = site.line.substr(start, column - start);
  const std::string_view after = whole_characters(site.line.substr(column), most_context);
  std::string line = sformat("{}{}", before, after);
  std::ranges::replace(line, '\t', ' ');
  const std::string gap(count_characters(before), ' ');
  const std::string tail(std::max<std::size_t>(count_characters(after.substr(0, site.part.size())), 1) - 1, '~');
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

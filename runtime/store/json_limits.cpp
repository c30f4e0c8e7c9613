#include "runtime/store/json_limits.h"

#include "dsl/support/format.h"

namespace tegula::store {

std::optional<std::string> json_excess(std::string_view text) {
  constexpr int max_depth = 128, max_values = 3'000'000;
  int depth = 0, values = 1;
  bool is_in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') is_in_string = !is_in_string;
    if (c == '\\') ++at;
    if (is_in_string) continue;
    const bool opens = c == '[' || c == '{';
    if (opens && ++depth > max_depth) return sformat("is nested more than {} deep", max_depth);
    if ((c == ']' || c == '}') && depth > 0) --depth;
    if ((opens || c == ',') && ++values > max_values) return sformat("has more than {} values", max_values);
  }
  return std::nullopt;
}

}  // namespace tegula::store

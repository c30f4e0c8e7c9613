#define FMT_HEADER_ONLY
#include "dsl/support/format.h"

#include <fmt/format.h>

namespace tegula {

std::string detail::format_packed(std::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

std::string to_string(Location location) { return sformat("{}:{}", location.file, location.line); }

void unreachable(std::string_view what, Location at) {
  throw InternalError(sformat("internal error at {}: {}", at, what));
}

}  // namespace tegula

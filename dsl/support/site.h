// Messages that point into Triton source.
#pragma once

#include <tegula/error.h>

#include <string>
#include <string_view>

namespace tegula {

struct detail::Site {
  /// The whole line, and the part of it that is meant.
  std::string_view line, part;
  /// The call that led here, if it has a site.
  Location caller;
};

/// "file:line: message". Where the location has a site, its line follows with a caret, and then the chain of calls.
std::string message_at(Location location, std::string_view message);

}  // namespace tegula

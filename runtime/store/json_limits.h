// JSON's text is small, and its tree is not: a value of two bytes may take a hundred. So a file's JSON is measured
// before it is parsed.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tegula::store {

/// How the text passes a limit, as in "is nested more than 128 deep". It need not be valid.
std::optional<std::string> json_excess(std::string_view text);

}  // namespace tegula::store

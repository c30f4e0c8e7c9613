// The variables of the environment. Each is read when it is needed, and one that is empty counts as not set.
#pragma once

#include <cstdlib>
#include <string_view>

#include "dsl/support/format.h"

namespace tegula {

/// It allocates nothing, so a launch may ask.
inline std::string_view environment(const char* variable) {
  const char* value = std::getenv(variable);
  return value ? value : "";
}

inline bool is_switched_on(const char* variable) {
  const std::string_view text = environment(variable);
  if (!text.empty() && text != "0" && text != "1") fail("{} is '{}', but must be 0 or 1", variable, text);
  return text == "1";
}

}  // namespace tegula

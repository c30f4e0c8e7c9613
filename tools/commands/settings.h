// The values that either a flag or a file's metadata may give, under one name and in one spelling.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tegula::tools {

template <class T>
struct Setting {
  const char* name;
  /// Completes "... is not".
  const char* form;
  /// Gives nothing for a text of another form.
  std::optional<T> (*parse)(std::string_view text);
};

namespace settings {
extern const Setting<std::int64_t> features;
extern const Setting<std::array<std::int64_t, 2>> chunk;
extern const Setting<std::array<std::int64_t, 8>> hash;
extern const Setting<double> scale;
extern const Setting<double> tau;
extern const Setting<bool> tf32;
}  // namespace settings

}  // namespace tegula::tools

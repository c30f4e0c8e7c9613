// Text and errors. Everything goes through one function of fmt, so that only one file compiles the formatter.
#pragma once

#include <fmt/core.h>
#include <tegula/error.h>

#include <string>
#include <string_view>
#include <type_traits>

namespace tegula {

namespace detail {

std::string format_packed(std::string_view pattern, fmt::format_args arguments);

/// Tegula's own types print through their `to_string`.
template <class T>
decltype(auto) printable(const T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return value;
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    return std::string_view(value);
  } else {
    return to_string(value);
  }
}

}  // namespace detail

template <class... A>
std::string sformat(std::string_view pattern, const A&... arguments) {
  return [pattern](const auto&... plain) {
    return detail::format_packed(pattern, fmt::make_format_args(plain...));
  }(detail::printable(arguments)...);
}

/// Each item through `spell`, with the separator between them.
template <class Range, class Spell>
std::string joined(const Range& items, const Spell& spell, std::string_view separator = ", ") {
  std::string text;
  std::string_view before;
  for (const auto& item : items) {
    (text += before) += spell(item);
    before = separator;
  }
  return text;
}

template <class Range>
std::string joined(const Range& items) {
  return joined(items, [](const auto& item) { return sformat("{}", item); });
}

/// "file:line".
std::string to_string(Location location);

/// Reports a user's mistake.
template <class... A>
[[noreturn]] void fail(std::string_view pattern, const A&... arguments) {
  throw Error(sformat(pattern, arguments...));
}

/// Reports a mistake of Tegula's own.
[[noreturn]] void unreachable(std::string_view what, Location at = Location::current());

inline void ensure(bool condition, std::string_view what, Location at = Location::current()) {
  if (!condition) unreachable(what, at);
}

/// An error that rules out one config and leaves the others to be tried.
class Unfit : public Error {
 public:
  using Error::Error;
};

}  // namespace tegula

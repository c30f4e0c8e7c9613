// The exceptions that Tegula throws, and the lines that they name.
#pragma once

#include <stdexcept>

#pragma GCC visibility push(default)
namespace tegula {

namespace detail {
struct Site;
}  // namespace detail

/// A line of the user's source. A helper may take one and pass it on, so that errors name its caller.
struct Location {
  const char* file = "";
  int line = 0;
  /// Tegula's own: in Triton source, the text there and the calls that led to it.
  const detail::Site* site = nullptr;

  /// As a default argument, the caller's line.
  static constexpr Location current(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line};
  }
};

/// A fault in a kernel, its arguments or the machine. The message names the cause and, where there is one, the line.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A fault in Tegula itself.
class InternalError : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

}  // namespace tegula
#pragma GCC visibility pop

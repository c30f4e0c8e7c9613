// What Kernel's templates hand to the library. Not for users.
#pragma once

#include <tegula/argument.h>

#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <vector>

#pragma GCC visibility push(default)
namespace tegula {
class Kernel;
struct Grid;
}  // namespace tegula

namespace tegula::detail {

class Dispatcher;

template <class T>
concept Length = std::convertible_to<T, std::int64_t> && !std::floating_point<T>;

/// Stands for the kernel that `make` gives, so that TL_KERNEL needs no code to run before `main`.
struct Deferred {
  const Kernel& (*make)();
};

/// A grid as a function of the arguments and the config, borrowed for one launch.
struct GridFunction {
  const void* closure;
  Grid (*call)(const void* closure, const Arguments& arguments);
};

inline NamedArgument named(const NamedArgument& argument) { return argument; }
inline NamedArgument named(const Argument& argument) { return {{}, argument}; }

template <class... A>
std::array<NamedArgument, sizeof...(A)> listed(const A&... arguments) {
  return {named(arguments)...};
}
inline std::span<const NamedArgument> listed(const std::vector<NamedArgument>& arguments) { return arguments; }

}  // namespace tegula::detail
#pragma GCC visibility pop

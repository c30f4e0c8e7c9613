// Run-time loops and branches. The C++ body of each runs once, to be traced.
#pragma once

#include <tegula/detail/regions.h>
#include <tegula/tensor.h>

#include <optional>

#pragma GCC visibility push(default)
namespace tegula::language {

/// The options of `range`.
struct RangeOptions {
  /// Overrides the launch's `num_stages` for this loop.
  std::optional<int> num_stages{};
  /// How many iterations the GPU's code holds side by side. 0 leaves it to the compiler.
  int loop_unroll_factor = 0;
};

/// `for (auto i : tl::range(start, stop, step))` is a run-time loop over Python's range.
detail::Range range(const Operand& start, const Operand& stop, const Operand& step = 1,
                    const RangeOptions& options = {});
/// The same from 0, in steps of 1.
detail::Range range(const Operand& stop);

/// Ends this program.
void return_(Location at = Location::current());

}  // namespace tegula::language
#pragma GCC visibility pop

/// `TL_IF (c) {} else TL_IF (d) {} else {}` branches on run-time scalars. On a host value it traces one arm only.
#define TL_IF(...) TEGULA_IF(TEGULA_JOIN(tegula_branch_, __COUNTER__), __VA_ARGS__)

/// `TL_WHILE (c) {}` loops while a run-time scalar is not zero.
#define TL_WHILE(...) TEGULA_WHILE(TEGULA_JOIN(tegula_loop_, __COUNTER__), __VA_ARGS__)

// Writes a test as a kernel's body, with its inputs and expected results in line:
//
//   run([] {
//     const Tensor x = given({int8, {100, -100}});
//     expect(x + x, {int8, {-56, 56}});
//   });
//
// Each input and result becomes an array of its own, so one launch checks many things.
#pragma once

#include <gtest/gtest.h>
#include <tegula/kernel.h>
#include <tegula/language.h>

#include <functional>
#include <ostream>
#include <vector>

#include "tests/dsl/block.h"
#include "tests/support/errors.h"
#include "tests/support/seeds.h"

namespace tegula {

inline void PrintTo(DType dtype, std::ostream* out) { *out << to_string(dtype); }

namespace test {

namespace tl = language;
using namespace literals;

using Body = std::function<void()>;

struct RunOptions {
  Grid grid = 1;
  int warps = 4;
  int stages = 3;
  std::optional<int> copy_warps{};
};

/// Launches the body on the default device and checks what it expects. The body is traced twice.
void run(const Body& body);
void run(const RunOptions& options, const Body& body);

/// For tests whose parameter is the number of warps.
class WithWarps : public testing::TestWithParam<int> {
 protected:
  static void run(const Body& body) { test::run({.warps = GetParam()}, body); }
};

/// Traces the body and no more, to check types and shapes.
void trace(const Body& body);

/// Whether tracing the body fails in these words, at the line that it marks with `at_fault`.
testing::AssertionResult refused(Words words, const Body& body);

/// A run-time value, loaded from memory.
Tensor given(const Block& block, Location at = Location::current());

/// A pointer to memory that holds `before`, and must hold `after` once the launch is over.
Tensor memory(const Block& before, const Block& after, Location at = Location::current());
/// A pointer to memory that must not change.
Tensor input(const Block& block, Location at = Location::current());
/// A pointer to memory that the kernel must fill with these values.
Tensor output(const Block& expected, Location at = Location::current());

/// Checks the dtype, the shape and each element: exactly, down to the sign of a zero, or to a relative tolerance.
void expect(const Tensor& actual, const Block& expected, double tolerance = 0, Location at = Location::current());

/// Checks all six comparisons of x and y, which hold the values of a and b.
void expect_comparisons(const Tensor& x, const Tensor& y, const Block& a, const Block& b);

/// The row-major index of each element of a block.
Tensor offsets(const Shape& shape);

/// The same check as `expect`, for an array that a kernel wrote.
testing::AssertionResult holds(const View& array, const Block& expected, double tolerance = 0);

}  // namespace test
}  // namespace tegula

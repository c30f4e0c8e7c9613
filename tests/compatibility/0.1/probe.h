// Runs a function as a kernel's body, and checks the values in it. Include it after a header that declares Tensor.
#pragma once

#include "check.h"

namespace tl = tegula::language;
using tl::Tensor;

using Numbers = std::vector<double>;

/// Launches the body on the CPU, and checks what it expects of the grid's last program.
void run(void (*body)(), int x = 1, int y = 1, int z = 1);
/// The same in debug mode.
void debug(void (*body)());
/// The CUDA C that the body compiles to.
std::string cuda_of(void (*body)());

// The rest is for use in a body.

/// A run-time value with these elements. With no shape, one number gives a scalar and more give one dimension.
Tensor ints(const Numbers& numbers, const tl::Shape& shape = {});
Tensor floats(const Numbers& numbers, const tl::Shape& shape = {});

/// A pointer to a new array of 0 to 63, as int32 or as fp32.
Tensor int_memory();
Tensor float_memory();
/// What one of those holds from `pointer` on.
Tensor peek(const Tensor& pointer, int count);

/// Expects these elements, in row-major order. Floats may be off by this fraction, and integers must be exact.
void expect(const Tensor& x, const Numbers& numbers, double tolerance = 1e-5,
            tegula::Location at = tegula::Location::current());

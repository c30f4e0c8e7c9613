// What a kernel tells the compiler. A hint that is false makes the result undefined on a GPU.
#pragma once

#include <tegula/tensor.h>

#include <concepts>
#include <string_view>

#pragma GCC visibility push(default)
namespace tegula::language {

/// Gives x, promising that each run of consecutive values starts at a multiple of `values[i]` along dimension i.
/// A pointer counts in bytes. As in Triton, values that come from a load count as runs of one.
Tensor multiple_of(const Operand& x, const Shape& values);
/// Gives x, promising that it counts up by one within each group of `values[i]` along dimension i.
Tensor max_contiguous(const Operand& x, const Shape& values);
/// Gives x, promising that it is the same within each group of `values[i]` along dimension i.
Tensor max_constancy(const Operand& x, const Shape& values);

/// The same three, for a scalar or one dimension.
Tensor multiple_of(const Operand& x, std::integral auto value) { return multiple_of(x, Shape(1, value)); }
Tensor max_contiguous(const Operand& x, std::integral auto value) { return max_contiguous(x, Shape(1, value)); }
Tensor max_constancy(const Operand& x, std::integral auto value) { return max_constancy(x, Shape(1, value)); }

/// Promises that the condition holds. The interpreter checks it.
void assume(const Operand& condition);

/// Stops the compilation unless the condition holds. The tuner skips a config that fails one.
void static_assert_(bool condition, std::string_view message = {}, Location at = Location::current());

}  // namespace tegula::language
#pragma GCC visibility pop

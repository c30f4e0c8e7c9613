// Making blocks and changing their shapes. Every dimension is a power of two, and a block has at most 2^20 elements.
#pragma once

#include <tegula/tensor.h>

#include <cstdint>
#include <utility>
#include <vector>

#pragma GCC visibility push(default)
namespace tegula::language {

/// This program's place in the grid along axis 0, 1 or 2, as int32.
Tensor program_id(int axis, Location at = Location::current());
/// The grid's length along axis 0, 1 or 2, as int32.
Tensor num_programs(int axis, Location at = Location::current());

/// Renumbers place (i, j) of a grid of `size_i` by `size_j`, so that places in row-major order run down the columns of
/// groups of `size_g` rows. Neighbouring programs of a matmul then share their operands in the cache.
std::pair<Tensor, Tensor> swizzle2d(const Operand& i, const Operand& j, const Operand& size_i, const Operand& size_j,
                                    const Operand& size_g);

/// The int32 values from `start` up to but without `end`.
Tensor arange(std::int64_t start, std::int64_t end, Location at = Location::current());
/// A block with one scalar in every element.
Tensor full(const Shape& shape, const Operand& value, DType dtype);
/// Zeros of this shape and type, or of x's.
Tensor zeros(const Shape& shape, DType dtype, Location at = Location::current());
Tensor zeros_like(const Operand& x);

/// Both operands in their common shape.
std::pair<Tensor, Tensor> broadcast(const Operand& a, const Operand& b);
/// Repeats x along its dimensions of length 1.
Tensor broadcast_to(const Operand& x, const Shape& shape);
/// Adds a dimension of length 1, which is `axis` of the result.
Tensor expand_dims(const Operand& x, int axis);
/// The same elements in the same row-major order.
Tensor reshape(const Operand& x, const Shape& shape);
/// Triton's older name for `reshape`.
Tensor view(const Operand& x, const Shape& shape);
/// The same elements in one dimension.
Tensor ravel(const Operand& x);
/// Dimension i of the result is dimension `dims[i]` of x.
Tensor permute(const Operand& x, const std::vector<int>& dims);
/// Swaps the last two dimensions, or permutes if `dims` is given.
Tensor trans(const Operand& x, const std::vector<int>& dims = {});

}  // namespace tegula::language
#pragma GCC visibility pop

// Matrices on the host, for the tests of `dot`. Leading dimensions are batches.
#pragma once

#include <vector>

#include "tests/dsl/block.h"

namespace tegula::test {

/// Whole numbers from -2 to 2, whose products and sums are exact in every type and in any order.
Block small(DType dtype, const Shape& shape, unsigned seed);

/// In the type that `dot` gives.
Block product(const Block& a, const Block& b);
Block transposed(const Block& a);
Block operator+(const Block& a, const Block& b);
Block as(DType dtype, const Block& a);

/// `a[index]`, along the first dimension, and the way back.
Block layer(const Block& a, int index);
Block stacked(const std::vector<Block>& layers);

/// Each line along the axis, folded to one element.
Block folded(const Block& a, int axis, const std::function<Value(Value, Value)>& combine);

/// What TEGULA_DOT allows a dot to use.
enum class Instructions { fma, mma, wgmma };
Instructions allowed_instructions();

}  // namespace tegula::test

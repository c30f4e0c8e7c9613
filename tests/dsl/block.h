// Blocks on the host, in which the tests work out what a kernel should give.
#pragma once

#include <tegula/array.h>
#include <tegula/dtype.h>

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

namespace tegula::test {

/// Holds every element of every dtype exactly.
using Value = long double;
static_assert(std::numeric_limits<Value>::digits >= 64);

/// Holds every integer element with room to spare.
using Wide = __int128_t;

inline constexpr Value infinity = std::numeric_limits<Value>::infinity();
inline constexpr Value not_a_number = std::numeric_limits<Value>::quiet_NaN();

inline constexpr std::array integer_types{int8, int16, int32, int64, uint8, uint16, uint32, uint64};
inline constexpr std::array float_types{float16, bfloat16, float32, float64};

/// An integer type's limits.
Value least(DType dtype);
Value most(DType dtype);

/// The value as that type would hold it: rounded to nearest even, truncated and wrapped, or tested against zero.
Value convert(Value value, DType dtype);

/// Elements in row-major order. Each way of making one converts the values to its dtype.
struct Block {
  Block(DType element, Shape dimensions, std::vector<Value> elements);
  /// One dimension.
  Block(DType element, const std::vector<Value>& elements);

  int size() const { return static_cast<int>(values.size()); }
  Value operator[](std::int64_t index) const { return values.at(index); }

  DType dtype;
  Shape shape;
  std::vector<Value> values;
};

Block scalar_of(DType dtype, Value value);
Block filled(DType dtype, const Shape& shape, Value value);
/// Element i, in row-major order, is `element(i)`.
Block generate(DType dtype, const Shape& shape, const std::function<Value(int)>& element);
/// Whole numbers from `low` to `high`. The same seed always gives the same ones.
Block random_block(DType dtype, const Shape& shape, int low, int high, unsigned seed = 1);

Block each(DType dtype, const Block& a, const std::function<Value(Value)>& function);
Block each(DType dtype, const Block& a, const Block& b, const std::function<Value(Value, Value)>& function);
/// The same in exact integer arithmetic, whose results then wrap.
Block each_integer(DType dtype, const Block& a, const Block& b, const std::function<Wide(Wide, Wide)>& function);

/// Two blocks that between them hold every pair of these values.
std::array<Block, 2> all_pairs(DType dtype, const std::vector<Value>& values);

/// The row-major indices of each line of elements that runs along the axis.
std::vector<std::vector<int>> lines_along(const Shape& shape, int axis);

/// On the default device.
Array to_array(const Block& block);
Block to_block(const View& view);

}  // namespace tegula::test

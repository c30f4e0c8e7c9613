#include "tests/dsl/block.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <stdexcept>
#include <utility>

namespace tegula::test {
namespace {

int count_of(const Shape& shape) { return std::accumulate(shape.begin(), shape.end(), 1, std::multiplies()); }

Value round_to_narrow(Value value, int fraction_bits, int least_exponent, int largest_exponent) {
  if (!std::isfinite(value)) return value;
  const int spacing = std::max(std::ilogb(value), least_exponent) - fraction_bits;
  const Value rounded = std::ldexp(std::nearbyint(std::ldexp(value, -spacing)), spacing);
  return std::ilogb(rounded) > largest_exponent ? value * infinity : rounded;
}

Value wrap(Wide value, DType dtype) {
  const Wide modulus = Wide{1} << dtype.primitive_bitwidth();
  const Wide low_bits = value & (modulus - 1);
  return static_cast<Value>(dtype.is_int_signed() && low_bits >= modulus / 2 ? low_bits - modulus : low_bits);
}

/// Calls the function with a zero of the C++ type that holds this dtype in memory.
template <class F>
void with_storage_type(DType dtype, F function) {
  const auto choose = [&](auto... zero) { ((dtype == dtype_of<decltype(zero)> ? function(zero) : void()), ...); };
  if (dtype == int1) function(std::uint8_t{});
  choose(std::int8_t{}, std::int16_t{}, std::int32_t{}, std::int64_t{}, std::uint8_t{}, std::uint16_t{},
         std::uint32_t{}, std::uint64_t{}, Float8E4{}, Float8E5{}, Float16{}, BFloat16{}, float{}, double{});
}

}  // namespace

Value least(DType dtype) { return dtype.is_int_signed() ? -std::ldexp(Value{1}, dtype.primitive_bitwidth() - 1) : 0; }
Value most(DType dtype) { return least(dtype) + (std::ldexp(Value{1}, dtype.primitive_bitwidth()) - 1); }

Value convert(Value value, DType dtype) {
  if (dtype == int1) return value != 0;
  if (dtype == float8e4nv) return round_to_narrow(std::clamp<Value>(value, -448, 448), 3, -6, 8);
  if (dtype == float8e5) return round_to_narrow(std::clamp<Value>(value, -57344, 57344), 2, -14, 15);
  if (dtype == float16) return round_to_narrow(value, 10, -14, 15);
  if (dtype == bfloat16) return round_to_narrow(value, 7, -126, 127);
  if (dtype == float32) return static_cast<float>(value);
  if (dtype == float64) return static_cast<double>(value);
  return wrap(static_cast<Wide>(value), dtype);
}

Block::Block(DType element, Shape dimensions, std::vector<Value> elements)
    : dtype(element), shape(std::move(dimensions)), values(std::move(elements)) {
  if (size() != count_of(shape)) throw std::logic_error("a Block's values do not fill its shape");
  for (Value& value : values) value = convert(value, dtype);
}

Block::Block(DType element, const std::vector<Value>& elements) : Block(element, {std::ssize(elements)}, elements) {}

Block scalar_of(DType dtype, Value value) { return filled(dtype, {}, value); }

Block filled(DType dtype, const Shape& shape, Value value) {
  return {dtype, shape, std::vector(count_of(shape), value)};
}

Block generate(DType dtype, const Shape& shape, const std::function<Value(int)>& element) {
  std::vector<Value> values;
  for (int i = 0; i < count_of(shape); ++i) values.push_back(element(i));
  return {dtype, shape, values};
}

Block random_block(DType dtype, const Shape& shape, int low, int high, unsigned seed) {
  std::mt19937 random(seed);
  return generate(dtype, shape, [&](int) { return low + static_cast<int>(random() % (high - low + 1)); });
}

Block each(DType dtype, const Block& a, const std::function<Value(Value)>& function) {
  return generate(dtype, a.shape, [&](int i) { return function(a[i]); });
}

Block each(DType dtype, const Block& a, const Block& b, const std::function<Value(Value, Value)>& function) {
  return generate(dtype, a.shape, [&](int i) { return function(a[i], b[i]); });
}

Block each_integer(DType dtype, const Block& a, const Block& b, const std::function<Wide(Wide, Wide)>& function) {
  return each(dtype, a, b,
              [&](Value p, Value q) { return wrap(function(static_cast<Wide>(p), static_cast<Wide>(q)), dtype); });
}

std::array<Block, 2> all_pairs(DType dtype, const std::vector<Value>& values) {
  const std::int64_t n = std::ssize(values);
  return {generate(dtype, {n * n}, [&](int i) { return values[i / n]; }),
          generate(dtype, {n * n}, [&](int i) { return values[i % n]; })};
}

std::vector<std::vector<int>> lines_along(const Shape& shape, int axis) {
  const int stride = count_of({shape.begin() + axis + 1, shape.end()});
  const int span = stride * static_cast<int>(shape[axis]);
  std::vector<std::vector<int>> lines(count_of(shape) / shape[axis]);
  for (int i = 0; i < count_of(shape); ++i) lines[i / span * stride + i % stride].push_back(i);
  return lines;
}

Array to_array(const Block& block) {
  Array array;
  with_storage_type(block.dtype, [&]<class T>(T) {
    std::vector<T> host;
    for (const Value value : block.values) host.push_back(static_cast<T>(value));
    array = Array(View(host.data(), block.dtype, block.shape, Device::cpu()));
  });
  return array;
}

Block to_block(const View& view) {
  Block block = filled(view.dtype(), {view.shape().begin(), view.shape().end()}, 0);
  with_storage_type(view.dtype(), [&]<class T>(T) {
    // Not converted, so that a bool which is neither 0 nor 1 shows.
    std::ranges::copy(view.reinterpret(dtype_of<T>).template to_vector<T>(), block.values.begin());
  });
  return block;
}

}  // namespace tegula::test

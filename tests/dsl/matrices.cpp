#include "tests/dsl/matrices.h"

#include <cstdlib>
#include <string_view>
#include <utility>

namespace tegula::test {

Block small(DType dtype, const Shape& shape, unsigned seed) { return random_block(dtype, shape, -2, 2, seed); }

Block product(const Block& a, const Block& b) {
  const std::int64_t rows = a.shape.end()[-2], depth = a.shape.back(), columns = b.shape.back();
  Shape shape = a.shape;
  shape.back() = columns;
  return generate(a.dtype == int8      ? int32
                  : a.dtype == float64 ? float64
                                       : float32,
                  shape, [&](int i) {
                    const Value* row = &a.values[i / columns * depth];
                    const Value* column = &b.values[i / columns / rows * depth * columns + i % columns];
                    Value sum = 0;
                    for (std::int64_t k = 0; k < depth; ++k) sum += row[k] * column[k * columns];
                    return sum;
                  });
}

Block transposed(const Block& a) {
  Shape shape = a.shape;
  std::swap(shape.end()[-2], shape.back());
  const std::int64_t rows = shape.end()[-2], columns = shape.back(), area = rows * columns;
  return generate(a.dtype, shape, [&](int i) { return a[i / area * area + i % columns * rows + i % area / columns]; });
}

Block operator+(const Block& a, const Block& b) { return each(a.dtype, a, b, std::plus()); }
Block as(DType dtype, const Block& a) { return {dtype, a.shape, a.values}; }

Block layer(const Block& a, int index) {
  const std::int64_t size = a.size() / a.shape[0];
  return generate(a.dtype, {a.shape.begin() + 1, a.shape.end()}, [&](int i) { return a[index * size + i]; });
}

Block stacked(const std::vector<Block>& layers) {
  const Block& first = layers.front();
  Shape shape = first.shape;
  shape.insert(shape.begin(), std::ssize(layers));
  return generate(first.dtype, shape, [&](int i) { return layers[i / first.size()][i % first.size()]; });
}

Block folded(const Block& a, int axis, const std::function<Value(Value, Value)>& combine) {
  const auto lines = lines_along(a.shape, axis);
  Shape shape = a.shape;
  shape.erase(shape.begin() + axis);
  return generate(a.dtype, shape, [&](int i) {
    Value result = a[lines[i][0]];
    for (std::size_t j = 1; j < lines[i].size(); ++j) result = combine(result, a[lines[i][j]]);
    return result;
  });
}

Instructions allowed_instructions() {
  const char* asked = std::getenv("TEGULA_DOT");
  const std::string_view name = asked ? asked : "";
  return name == "fma" ? Instructions::fma : name == "mma" ? Instructions::mma : Instructions::wgmma;
}

}  // namespace tegula::test

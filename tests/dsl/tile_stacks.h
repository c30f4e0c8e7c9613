// The fixture for loops of dots whose loads run ahead.
#pragma once

#include "tests/dsl/matrices.h"
#include "tests/dsl/probe.h"

namespace tegula::test {

/// Two stacks of tiles. A load that runs past either end of one is a fault.
class TileStacks : public testing::Test {
 protected:
  static constexpr int rows = 64, columns = 32, depth = 32, tiles = 7;
  static constexpr int a_size = rows * depth, b_size = depth * columns, sums_size = rows * columns;

  /// A value that the compiler cannot know, which may differ between programs.
  static Tensor for_each_program(const std::vector<Value>& values) {
    return tl::load(input({int32, values}) + tl::program_id(0));
  }

  static Tensor no_sums() { return tl::zeros({rows, columns}, float32); }

  /// A function from i to the product of the two tiles there.
  static auto product_of(const Tensor& as, const Tensor& bs) {
    return [a_at = as + offsets({rows, depth}), b_at = bs + offsets({depth, columns})](const Tensor& i) {
      return tl::dot(tl::load(a_at + i * a_size), tl::load(b_at + i * b_size));
    };
  }
  auto tile_product() const {
    const Tensor as = input(a);
    return product_of(as, input(b));
  }

  Block sum_of(const std::vector<int>& chosen) const {
    Block sums = filled(float32, {rows, columns}, 0);
    for (const int i : chosen) sums = sums + layer(products, i);
    return sums;
  }

  static void expect_of_programs(const Tensor& sums, const std::vector<Block>& expected,
                                 Location at = Location::current()) {
    tl::store(output(stacked(expected), at) + tl::program_id(0) * sums_size + offsets({rows, columns}), sums);
  }

  const Block a = small(float16, {tiles, rows, depth}, 1);
  const Block b = small(float16, {tiles, depth, columns}, 2);
  const Block products = product(a, b);
};

}  // namespace tegula::test

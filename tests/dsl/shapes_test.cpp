// Making blocks and moving their elements.
#include <algorithm>
#include <numeric>

#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

Block counting(DType dtype, const Shape& shape) {
  return generate(dtype, shape, [](int i) { return i; });
}

Block permuted(const Block& block, const std::vector<int>& dims) {
  Shape strides(dims.size());
  std::exclusive_scan(block.shape.rbegin(), block.shape.rend(), strides.rbegin(), 1L, std::multiplies());
  Shape shape;
  for (const int dim : dims) shape.push_back(block.shape[dim]);
  return generate(block.dtype, shape, [&](std::int64_t rest) {
    std::int64_t source = 0;
    for (int axis = static_cast<int>(dims.size()) - 1; axis >= 0; rest /= shape[axis--]) {
      source += rest % shape[axis] * strides[dims[axis]];
    }
    return block[source];
  });
}

Block flattened(const Block& block) { return {block.dtype, block.values}; }

TEST(Shapes, BlocksAreMadeOfRangesAndScalars) {
  run([] {
    expect(tl::arange(0, 1), {int32, {0}});
    expect(tl::arange(5, 9), {int32, {5, 6, 7, 8}});
    expect(tl::arange(0, 4096), counting(int32, {4096}));
    expect(tl::full({2, 4}, -0.3, float16), filled(float16, {2, 4}, -0.3));
    expect(tl::full({2}, 0.1, float64), filled(float64, {2}, 0.1));
    expect(tl::full({}, 7, int64), scalar_of(int64, 7));
    expect(tl::full({8}, given(scalar_of(float32, 2.5)), int8), filled(int8, {8}, 2));
    expect(tl::zeros({4, 1, 2}, bfloat16), filled(bfloat16, {4, 1, 2}, 0));
    expect(tl::zeros_like(given({uint8, {1, 2}})), {uint8, {0, 0}});
  });
}

TEST(Shapes, OperatorsBroadcastAndPadRankOnTheLeft) {
  run([] {
    const Tensor row = given({int32, {1, 2, 3, 4}});
    const Tensor pair = given({int32, {10, 20}});
    const Block table{int32, {2, 4}, {11, 12, 13, 14, 21, 22, 23, 24}};
    expect(pair(tl::all, tl::none) + row(tl::none, tl::all), table);
    expect(row + tl::expand_dims(pair, -1), table);
    expect(pair(tl::all, tl::none, tl::none) * pair, {int32, {2, 1, 2}, {100, 200, 200, 400}});
    expect(tl::where(pair(tl::all, tl::none) > 10, row, -1), {int32, {2, 4}, {-1, -1, -1, -1, 1, 2, 3, 4}});
    expect(tl::broadcast_to(row(tl::none, tl::all), {2, 4}), {int32, {2, 4}, {1, 2, 3, 4, 1, 2, 3, 4}});
    expect(tl::broadcast_to(given(scalar_of(int8, 3)), {2, 2}), filled(int8, {2, 2}, 3));
    expect(tl::expand_dims(given(scalar_of(int8, 3)), 0), {int8, {3}});

    const auto [rows, columns] = tl::broadcast(pair(tl::all, tl::none), pair.to(float32));
    expect(rows, {int32, {2, 2}, {10, 10, 20, 20}});
    expect(columns, {float32, {2, 2}, {10, 20, 10, 20}});
  });
}

TEST(Shapes, LoadedVectorsBroadcastOverALargeTile) {
  for (const int warps : {1, 8}) {
    run({.warps = warps}, [] {
      const Block a = random_block(int16, {32}, -99, 99, 1);
      const Block b = random_block(int64, {64}, -99, 99, 2);
      const Tensor x = given(a);
      const Tensor y = given(b);
      expect(x(tl::all, tl::none) * y, generate(int64, {32, 64}, [&](int i) { return a[i / 64] * b[i % 64]; }));
      expect(x(tl::all, tl::none) < x, generate(int1, {32, 32}, [&](int i) { return a[i / 32] < a[i % 32]; }));
    });
  }
}

struct Cube {
  DType dtype;
  Shape shape;
  int warps;
};

const Cube cubes[] = {{int32, {2, 4, 2}, 4},
                      {int16, {4, 8, 32}, 4},
                      {float64, {16, 2, 8}, 1},
                      {uint8, {8, 16, 16}, 2},
                      {int1, {4, 1, 64}, 16}};

TEST(Shapes, ReshapeKeepsRowMajorOrderAndPermuteMovesAxes) {
  for (const Cube& cube : cubes) {
    run({.warps = cube.warps}, [&] {
      const Block a = random_block(cube.dtype, cube.shape, 0, cube.dtype == int1 ? 1 : 9999);
      const Tensor x = given(a);
      std::vector<int> dims{0, 1, 2};
      while (std::ranges::next_permutation(dims).found) expect(tl::permute(x, dims), permuted(a, dims));
      expect(tl::trans(x), permuted(a, {0, 2, 1}));
      expect(tl::ravel(tl::trans(x, {2, 0, 1})), flattened(permuted(a, {2, 0, 1})));

      const Block matrix{a.dtype, {a.shape[0] * a.shape[1], a.shape[2]}, a.values};
      expect(tl::reshape(x, matrix.shape), matrix);
      expect(tl::ravel(tl::trans(tl::reshape(given(flattened(a)), matrix.shape))), flattened(permuted(matrix, {1, 0})));
    });
  }
}

TEST(Shapes, ATileMeetsItsOwnTranspose) {
  for (const int warps : {1, 4}) {
    run({.warps = warps}, [] {
      for (const int side : {4, 32}) {
        const Block a = random_block(float32, {side, side}, -99, 99);
        const Tensor x = given(a);
        expect(x - tl::trans(x), each(float32, a, permuted(a, {1, 0}), std::minus()));
      }
    });
  }
}

TEST(Shapes, IndicesAndPointersAreRearrangedLikeValues) {
  run([] {
    const Block a = random_block(int32, {16, 32}, 0, 999);
    const Tensor index = tl::reshape(tl::arange(0, 512), {16, 32});
    expect(tl::trans(index), permuted(counting(int32, {16, 32}), {1, 0}));
    expect(tl::load(tl::ravel(tl::trans(input(a) + index))), flattened(permuted(a, {1, 0})));

    const Block picks = random_block(int32, {16, 32}, 0, 511, 2);
    const Tensor scattered = input(a) + given(picks);
    expect(tl::load(tl::trans(scattered)), permuted(each(int32, picks, [&](int i) { return a[i]; }), {1, 0}));
  });
}

TEST(Shapes, BlocksHaveAnyRank) {
  run([] {
    const Block a = counting(int32, {2, 2, 1, 4, 2, 2, 4});
    const Tensor x = given(a);
    expect(tl::permute(x, {6, 0, 5, 1, 4, 2, 3}), permuted(a, {6, 0, 5, 1, 4, 2, 3}));
    expect(x - tl::arange(0, 4), generate(int32, a.shape, [](int i) { return i / 4 * 4; }));
    expect(tl::ravel(tl::sum(tl::reshape(x, Shape(8, 2)), 0)),
           generate(int32, {128}, [](int i) { return 2 * i + 128; }));
    expect(tl::reshape(given({int32, {9}}), {1, 1, 1}), filled(int32, {1, 1, 1}, 9));
  });
}

}  // namespace
}  // namespace tegula::test

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

using Line = std::vector<Value>;

Value sum_of(const Line& line) { return std::accumulate(line.begin(), line.end(), Value{0}); }
Value max_of(const Line& line) { return std::ranges::max(line); }
Value min_of(const Line& line) { return std::ranges::min(line); }
Value argmax_of(const Line& line) { return std::ranges::max_element(line) - line.begin(); }
Value argmin_of(const Line& line) { return std::ranges::min_element(line) - line.begin(); }

Block reduced(DType dtype, const Block& block, int axis, const std::function<Value(const Line&)>& reduce) {
  Shape shape = block.shape;
  shape.erase(shape.begin() + axis);
  const auto lines = lines_along(block.shape, axis);
  return generate(dtype, shape, [&](int n) {
    Line line;
    for (const int i : lines[n]) line.push_back(block[i]);
    return reduce(line);
  });
}

struct Tile {
  DType dtype;
  Shape shape;
  int warps;
};

void PrintTo(const Tile& tile, std::ostream* out) {
  *out << to_string(tile.dtype);
  for (const auto length : tile.shape) *out << "_" << length;
  *out << "_on_" << tile.warps << "_warps";
}

class Reductions : public testing::TestWithParam<Tile> {};

INSTANTIATE_TEST_SUITE_P(, Reductions,
                         testing::Values(Tile{int32, {1}, 4}, Tile{int32, {4, 4}, 4}, Tile{float32, {2048}, 4},
                                         Tile{uint64, {64}, 8}, Tile{int8, {8, 256}, 8}, Tile{uint8, {128, 2}, 2},
                                         Tile{float16, {32, 32}, 4}, Tile{bfloat16, {1, 16}, 1},
                                         Tile{int64, {16, 64}, 16}, Tile{float64, {64, 8}, 1}, Tile{int1, {2, 128}, 16},
                                         Tile{int16, {4, 16, 8}, 2}, Tile{float32, {16, 1024}, 16},
                                         Tile{float16, {8, 32, 16}, 8}),
                         testing::PrintToStringParamName());

TEST_P(Reductions, RunAlongEachAxisAndAllOfThem) {
  const Tile& tile = GetParam();
  run({.warps = tile.warps}, [&] {
    // Few values, so that there are ties; and none near zero, which is no identity for a minimum or a maximum.
    const Block a =
        tile.dtype == int1 ? random_block(int1, tile.shape, 0, 1) : random_block(tile.dtype, tile.shape, -120, -90);
    const Tensor x = given(a);
    const auto check = [&](const Tensor& actual, const Block& source, int axis, Value (*reduce)(const Line&),
                           Location at = Location::current()) {
      expect(actual, reduced(actual.dtype(), source, axis, reduce), 0, at);
    };
    // uint64's sum would lose its low bits in a Value.
    const Block summed{tile.dtype == uint64 ? int64 : a.dtype, a.shape, a.values};
    for (int axis = 0; axis < std::ssize(a.shape); ++axis) {
      check(tl::sum(x, axis), summed, axis, sum_of);
      check(tl::max(x, axis), a, axis, max_of);
      check(tl::argmax(x, axis), a, axis, argmax_of);
      const auto [low, where] = tl::min_with_indices(x, axis);
      check(low, a, axis, min_of);
      check(where, a, axis, argmin_of);
    }
    check(tl::sum(x), {summed.dtype, summed.values}, 0, sum_of);
    check(tl::min(x), {a.dtype, a.values}, 0, min_of);
    check(tl::argmin(x), {a.dtype, a.values}, 0, argmin_of);
  });
}

TEST(ReductionRules, KeptDimensionsBroadcastBackOverTheBlock) {
  for (const int warps : {1, 8}) {
    run({.warps = warps}, [] {
      const Block a = random_block(int32, {4, 8, 16}, 0, 999);
      const Tensor x = given(a);
      const Block highs = reduced(int32, a, 2, max_of);
      const Block sums = reduced(int32, a, 1, sum_of);
      expect(x - tl::max(x, -1, {.keep_dims = true}),
             generate(int32, a.shape, [&](int i) { return a[i] - highs[i / 16]; }));
      expect(x - tl::sum(x, -2, {.keep_dims = true}),
             generate(int32, a.shape, [&](int i) { return a[i] - sums[i / 128 * 16 + i % 16]; }));
      expect(tl::argmax(x, tl::none, {.keep_dims = true}), filled(int32, {1, 1, 1}, argmax_of(a.values)));
      expect(tl::min(tl::sum(x, 1), 0), reduced(int32, sums, 0, min_of));
    });
  }
}

TEST(ReductionRules, BroadcastElementsEachCount) {
  run([] {
    const Tensor rows = tl::broadcast_to(given({int32, {1, 2}})(tl::all, tl::none), {2, 64});
    expect(tl::sum(rows, 1), {int32, {64, 128}});
    expect(tl::sum(rows, 0), filled(int32, {64}, 3));
    expect(tl::sum(tl::full({8}, 3, int32)), scalar_of(int32, 24));
    expect(tl::sum(tl::trans(offsets({2, 64})), 0), {int32, {2016, 6112}});
  });
}

TEST(ReductionRules, HalvesSumInFp32AndRoundOnce) {
  run([] {
    expect(tl::sum(given(generate(float16, {256}, [](int i) { return i == 0 ? 2048 : 0.25; }))),
           scalar_of(float16, 2112));
    expect(tl::sum(given({float16, {6e4, 6e4, -6e4, -5e4}})), scalar_of(float16, 10016));
    expect(tl::sum(given({bfloat16, {256, 1, 0.5, 0.5}})), scalar_of(bfloat16, 258));
  });
}

TEST(ReductionRules, ASumWrapsInTheTypeThatIsAskedFor) {
  run([] {
    const Tensor x = given(filled(int32, {4}, 0x50000064));
    expect(tl::sum(x), scalar_of(int32, 0x40000190));
    expect(tl::sum(x, 0, {.dtype = int64}), scalar_of(int64, 0x140000190));
    expect(tl::sum(x.to(int8), 0, {.dtype = int8}), scalar_of(int8, -112));
  });
}

TEST(ReductionRules, ExtremaIgnoreNanAndSumsDoNot) {
  run([] {
    const Value nan = not_a_number;
    const Tensor x = given(
        {float32,
         {4, 4},
         {nan, 1, -2, nan, nan, nan, nan, nan, -infinity, -infinity, -infinity, -infinity, -0.0, -0.0, -0.0, -0.0}});
    expect(tl::max(x, 1), {float32, {1, nan, -infinity, -0.0}});
    expect(tl::min(x, 1), {float32, {-2, nan, -infinity, -0.0}});
    expect(tl::sum(x, 1), {float32, {nan, nan, -infinity, -0.0}});
    expect(tl::argmax(given(filled(float32, {256}, -infinity))), scalar_of(int32, 0));
  });
}

auto merge_moments(const Tensor& mean_a, const Tensor& squares_a, const Tensor& count_a, const Tensor& mean_b,
                   const Tensor& squares_b, const Tensor& count_b) {
  const Tensor count = count_a + count_b;
  const Tensor gap = mean_b - mean_a;
  const Tensor share = tl::where(count == 0, 0.0, tl::true_divide(count_b, count));
  return std::tuple{mean_a + gap * share, squares_a + squares_b + gap * gap * count_a * share, count};
}

TEST(CustomReductions, CombineSeveralBlocksOfDifferentTypes) {
  run([] {
    const Block a = random_block(float32, {4, 100}, 1, 99);
    const Tensor c = tl::arange(0, 128);
    const Tensor live = tl::broadcast_to(c(tl::none, tl::all) < 100, {4, 128});
    const Tensor x = tl::load(input(a) + tl::arange(0, 4)(tl::all, tl::none) * 100 + c, live);
    const auto [mean, squares, count] = tl::reduce({x, tl::zeros_like(x), live.to(int16)}, 1, merge_moments);
    expect(count, filled(int16, {4}, 100));
    expect(mean, reduced(float32, a, 1, [](const Line& line) { return sum_of(line) / 100; }), 1e-5);
    expect(squares,
           reduced(float32, a, 1,
                   [](const Line& line) {
                     return std::inner_product(line.begin(), line.end(), line.begin(),
                                               -std::pow(sum_of(line), 2) / 100);
                   }),
           1e-5);
  });
}

TEST(CustomReductions, MayBranchLoopAndCaptureAScalar) {
  for (const int warps : {1, 8}) {
    run({.warps = warps}, [] {
      const Block noise = random_block(int32, {8, 64}, 1, 50);
      const Block a =
          generate(int32, noise.shape, [&](int i) { return static_cast<int>(noise[i]) * (i / 64 + 1) * (i % 4 + 2); });
      const Tensor x = given(a);
      const Tensor modulus = given(scalar_of(int32, 1009));
      const auto larger = [](const Tensor& p, const Tensor& q) {
        Tensor result = p;
        TL_IF (q > p) result = q;
        return result;
      };
      const auto gcd = [](Tensor p, Tensor q) {
        TL_WHILE (q != 0) {
          p %= q;
          std::swap(p, q);
        }
        return p;
      };
      const auto product = [&](const Tensor& p, const Tensor& q) { return p * q % modulus; };
      const auto folding = [](int first, int (*f)(int, int)) {
        return [=](const Line& line) { return std::accumulate(line.begin(), line.end(), first, f); };
      };
      for (const int axis : {0, 1}) {
        expect(tl::reduce(x, axis, larger), reduced(int32, a, axis, max_of));
        expect(tl::reduce(x, axis, gcd), reduced(int32, a, axis, folding(0, std::gcd<int, int>)));
        expect(tl::reduce(x, axis, product),
               reduced(int32, a, axis, folding(1, [](int p, int q) { return p * q % 1009; })));
      }
      expect(tl::reduce(x, tl::none, larger, {.keep_dims = true}), filled(int32, {1, 1}, max_of(a.values)));
    });
  }
}

}  // namespace
}  // namespace tegula::test

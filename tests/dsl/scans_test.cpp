// Scans and histograms.
#include <algorithm>

#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

/// Each element becomes `step(the result before it, the element)`, starting from zero.
Block scanned(DType dtype, const Block& block, int axis, bool reverse, const std::function<Value(Value, Value)>& step) {
  std::vector<Value> results(block.size());
  for (std::vector<int>& line : lines_along(block.shape, axis)) {
    if (reverse) std::ranges::reverse(line);
    Value running = 0;
    for (const int i : line) results[i] = running = step(running, block[i]);
  }
  return {dtype, block.shape, results};
}

constexpr int modulus = 1009;

/// Composes two maps `v -> gain * v + bias`. That does not commute, so the order of a scan shows.
auto compose(const Tensor& gain_a, const Tensor& bias_a, const Tensor& gain_b, const Tensor& bias_b) {
  return std::tuple{gain_a * gain_b % modulus, (bias_a * gain_b + bias_b) % modulus};
}

struct Tile {
  Shape shape;
  int warps;
};

void PrintTo(const Tile& tile, std::ostream* out) {
  for (const auto length : tile.shape) *out << length << "_";
  *out << "on_" << tile.warps << "_warps";
}

class Scans : public testing::TestWithParam<Tile> {};

INSTANTIATE_TEST_SUITE_P(, Scans,
                         testing::Values(Tile{{1}, 4}, Tile{{16}, 1}, Tile{{64}, 8}, Tile{{2048}, 4}, Tile{{1024}, 16},
                                         Tile{{2, 512}, 4}, Tile{{64, 4}, 2}, Tile{{4, 8}, 4}, Tile{{16, 32}, 1},
                                         Tile{{4, 16, 8}, 8}),
                         testing::PrintToStringParamName());

TEST_P(Scans, KeepTheirOrderAlongEachAxisInBothDirections) {
  const Tile& tile = GetParam();
  run({.warps = tile.warps}, [&] {
    const Block a = random_block(int32, tile.shape, 0, 50);
    const Tensor x = given(a);
    for (int axis = 0; axis < std::ssize(a.shape); ++axis) {
      for (const bool reverse : {false, true}) {
        expect(tl::cumsum(x, axis, {.reverse = reverse}), scanned(int32, a, axis, reverse, std::plus()));
        expect(std::get<1>(tl::associative_scan({x + 2, x}, axis, compose, {.reverse = reverse})),
               scanned(int32, a, axis, reverse, [](int v, int e) { return ((e + 2) * v + e) % modulus; }));
      }
    }
  });
}

TEST(ScanRules, CumsumTakesEveryKindOfElement) {
  run([] {
    const auto check = [](DType element, int high, DType result, Location at = Location::current()) {
      const Block a = random_block(element, {256}, 0, high);
      expect(tl::cumsum(given(a)), scanned(result, a, 0, false, std::plus()), 0, at);
    };
    check(int1, 1, uint32);
    check(int8, 127, int32);
    check(int64, 1 << 30, int64);
    check(float16, 7, float16);
    check(bfloat16, 200, float32);
    check(float64, 1 << 30, float64);
    expect(tl::cumsum(given({int8, {100, 100}}), -1, {.dtype = int8}), {int8, {100, -56}});
  });
}

TEST(ScanRules, AScanFollowsTheShapeItIsGivenAndNotTheOneLoaded) {
  run([] {
    const Block a = random_block(int32, {16, 32}, 0, 99);
    const Block by_column = generate(int32, {512}, [&](int i) { return a[i % 16 * 32 + i / 16]; });
    expect(tl::cumsum(tl::ravel(tl::trans(given(a)))), scanned(int32, by_column, 0, false, std::plus()));
    expect(tl::cumsum(tl::full({2, 128}, 1, int32), 1), generate(int32, {2, 128}, [](int i) { return i % 128 + 1; }));
  });
}

TEST(ScanRules, TheFunctionMayBranchLoopAndCaptureAScalar) {
  for (const int warps : {1, 8}) {
    run({.warps = warps}, [] {
      const Block noise = random_block(int32, {4, 128}, 1, 999);
      const Block a = each(int32, noise, [](int v) { return v % 13 == 0 ? v : 0; });
      const Tensor x = given(a);
      const Tensor limit = given(scalar_of(int32, 4000));
      const auto last_set = [](const Tensor& earlier, const Tensor& later) {
        Tensor result;
        TL_IF (later != 0) {
          result = later;
        } else {
          result = earlier;
        }
        return result;
      };
      const auto add_by_carries = [](Tensor sum, Tensor carry) {
        TL_WHILE (carry != 0) std::tie(sum, carry) = std::tuple{sum ^ carry, (sum & carry) << 1};
        return sum;
      };
      const auto add_up_to_limit = [&](const Tensor& p, const Tensor& q) { return tl::minimum(p + q, limit); };
      for (const int axis : {0, 1}) {
        expect(tl::associative_scan(x, axis, last_set, {.reverse = true}),
               scanned(int32, a, axis, true, [](Value v, Value e) { return e != 0 ? e : v; }));
        expect(tl::associative_scan(x, axis, add_by_carries), scanned(int32, a, axis, false, std::plus()));
        expect(tl::associative_scan(x, axis, add_up_to_limit),
               scanned(int32, a, axis, false, [](int v, int e) { return std::min(v + e, 4000); }));
      }
    });
  }
}

/// Of the first n elements.
Block counts_of(const Block& block, int bins, int n) {
  return generate(int32, {bins}, [&](int bin) { return std::count(&block.values[0], &block.values[0] + n, bin); });
}

TEST(Histograms, CountEachElementOnceWhateverTheSizes) {
  for (const int warps : {1, 4, 16}) {
    run({.warps = warps}, [] {
      for (const std::array<int, 2> sizes : {std::array{1, 1}, {16, 4}, {16, 1024}, {512, 32}, {2048, 256}}) {
        const auto [length, bins] = sizes;
        const Block a = random_block(int32, {length}, 0, bins - 1);
        const int live = length * 7 / 8;
        expect(tl::histogram(given(a), bins), counts_of(a, bins, length));
        expect(tl::histogram(given(a), bins, tl::arange(0, length) < live), counts_of(a, bins, live));
      }
    });
  }
}

TEST(Histograms, SkipValuesThatHaveNoBin) {
  run([] {
    for (const DType type : {int8, uint8, int16, uint32}) {
      const Block a = random_block(type, {512}, -128, 300);
      expect(tl::histogram(given(a), 256), counts_of(a, 256, 512));
      expect(tl::histogram(given(a), 16), counts_of(a, 16, 512));
    }
    expect(tl::histogram(given({int64, {1, (1L << 32) + 1, -(1L << 32), 0}}), 2), {int32, {1, 1}});
  });
}

TEST(Histograms, StartFromZeroInEachIteration) {
  run([] {
    const Block a = random_block(uint8, {3, 256}, 0, 63);
    const Tensor rows = input(a);
    Tensor total = tl::zeros({64}, int32);
    for (const Tensor& row : tl::range(3)) total += tl::histogram(tl::load(rows + row * 256 + tl::arange(0, 256)), 64);
    expect(total, counts_of(a, 64, a.size()));
    expect(tl::sum(total), scalar_of(int32, a.size()));
  });
}

}  // namespace
}  // namespace tegula::test

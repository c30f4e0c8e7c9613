// Reductions and scans of integers and flags, in the shapes that take redux, votes and ballots.
#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

using Fold = std::function<Wide(Wide, Wide)>;

Block scanned(const Block& block, DType dtype, int axis, bool reverse, const Fold& fold) {
  std::vector<Value> values = block.values;
  for (std::vector<int> line : lines_along(block.shape, axis)) {
    if (reverse) std::reverse(line.begin(), line.end());
    for (std::size_t k = 1; k < line.size(); ++k)
      values[line[k]] = convert(static_cast<Value>(fold(Wide(values[line[k - 1]]), Wide(values[line[k]]))), dtype);
  }
  return {dtype, block.shape, values};
}

Block reduced(const Block& block, DType dtype, int axis, const Fold& fold) {
  const Block all = scanned(block, dtype, axis, false, fold);
  std::vector<Value> lasts;
  for (const std::vector<int>& line : lines_along(block.shape, axis)) lasts.push_back(all[line.back()]);
  return {dtype, lasts};
}

const Fold lesser = [](Wide a, Wide b) { return std::min(a, b); };
const Fold greater = [](Wide a, Wide b) { return std::max(a, b); };

class Votes : public testing::TestWithParam<Shape> {};

INSTANTIATE_TEST_SUITE_P(Shapes, Votes,
                         testing::Values(Shape{1, 8}, Shape{4, 32}, Shape{16, 8}, Shape{4, 128}, Shape{1, 2048},
                                         Shape{32, 16}));

TEST_P(Votes, IntegersAreReduced) {
  run([] {
    for (const DType dtype : {int8, uint16, int32, uint32}) {
      const Block block = random_block(dtype, GetParam(), -100000, 100000);
      const Tensor x = given(block);
      const auto check = [&](const auto& combine, const Fold& fold) {
        for (const int axis : {0, 1}) expect(tl::reduce(x, axis, combine), reduced(block, dtype, axis, fold));
      };
      check(std::plus(), std::plus());
      check(std::bit_xor(), std::bit_xor());
      check(std::bit_or(), std::bit_or());
      check(std::bit_and(), std::bit_and());
      check([](auto a, auto b) { return tl::minimum(a, b); }, lesser);
      check([](auto a, auto b) { return tl::maximum(b, a); }, greater);
    }
    expect(tl::sum(tl::full({128}, 3, int32)), scalar_of(int32, 384));
  });
}

TEST_P(Votes, FlagsAreCountedReducedAndScanned) {
  run([] {
    const Block numbers = random_block(int32, GetParam(), 0, 15);
    const Tensor x = given(numbers);
    const auto check = [&](int limit, DType dtype, const auto& combine, const Fold& fold) {
      const Block block = each(dtype, numbers, [&](Value n) { return n < limit; });
      const Tensor flags = (x < limit).to(dtype);
      for (const int axis : {0, 1}) {
        expect(tl::reduce(flags, axis, combine), reduced(block, dtype, axis, fold));
        for (const bool reverse : {false, true})
          expect(tl::associative_scan(flags, axis, combine, {reverse}), scanned(block, dtype, axis, reverse, fold));
      }
    };
    check(8, int32, std::plus(), std::plus());
    check(16, int8, std::plus(), std::plus());
    check(8, int1, std::bit_xor(), std::bit_xor());
    check(1, int1, std::bit_or(), std::bit_or());
    check(15, int1, std::bit_and(), std::bit_and());
    check(
        1, int64, [](auto a, auto b) { return tl::maximum(a, b); }, greater);
  });
}

}  // namespace
}  // namespace tegula::test

// Blocks that are joined on their way into a dot, and split, flipped and gathered in the layout of its sums.
#include <algorithm>

#include "tests/dsl/matrices.h"
#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

TEST(DotRearranging, NibblesAreUnpackedInAPipelinedLoop) {
  run([] {
    const Block a = small(float16, {64, 128}, 1);
    const Block bytes = random_block(uint8, {128, 16}, 0, 255);
    const Block b =
        generate(float16, {128, 32}, [&](int i) { return static_cast<int>(bytes[i / 2]) >> i % 2 * 4 & 15; });
    const Tensor left = input(a) + tl::arange(0, 64)(tl::all, tl::none) * 128 + tl::arange(0, 32);
    const Tensor right = input(bytes) + offsets({32, 16});
    Tensor sums = tl::zeros({64, 32}, float32);
    for (const Tensor& k : tl::range(0, 128, 32)) {
      const Tensor packed = tl::load(right + k * 16);
      sums += tl::dot(tl::load(left + k), tl::interleave(packed & 15, packed >> 4).to(float16));
    }
    expect(sums, product(a, b));
  });
}

TEST(DotRearranging, SumsAreSplitFlippedGatheredAndRanked) {
  run([] {
    const Block a = small(float16, {64, 16}, 1);
    const Block b = small(float16, {16, 16}, 2);
    const Block c = each(float32, product(a, b), [](Value sum) { return sum + 100; });
    const Tensor sums = tl::dot(given(a), given(b)) + 100;

    const Tensor right_half = tl::split(tl::permute(tl::reshape(sums, {64, 2, 8}), {0, 2, 1})).second;
    expect(right_half, generate(float32, {64, 8}, [&](int i) { return c[i / 8 * 16 + 8 + i % 8]; }));
    expect(tl::flip(sums, 0), generate(float32, c.shape, [&](int i) { return c[(63 - i / 16) * 16 + i % 16]; }));
    const Block index = random_block(int32, c.shape, 0, 15);
    expect(tl::gather(sums, given(index), 1),
           generate(float32, c.shape, [&](int i) { return c[i / 16 * 16 + static_cast<int>(index[i])]; }));
    expect(tl::topk(sums, 2), generate(float32, {64, 2}, [&](int i) {
             std::vector row(c.values.begin() + i / 2 * 16L, c.values.begin() + (i / 2 + 1) * 16L);
             std::ranges::sort(row, std::greater());
             return row[i % 2];
           }));
  });
}

}  // namespace
}  // namespace tegula::test

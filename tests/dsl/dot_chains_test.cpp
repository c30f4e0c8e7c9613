// Dots among other operations: what is done with a result, and where an operand comes from.
#include <algorithm>

#include "tests/dsl/matrices.h"
#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

Value greater_of(Value p, Value q) { return std::max(p, q); }

class DotChainTypes : public testing::TestWithParam<DType> {};

INSTANTIATE_TEST_SUITE_P(, DotChainTypes, testing::Values(float16, float32, float8e4nv),
                         testing::PrintToStringParamName());

TEST_P(DotChainTypes, AResultIsMaskedReducedAndFedToTheNextDot) {
  run([type = GetParam()] {
    const Block q = small(type, {64, 32}, 1), k = small(type, {32, 32}, 2), v = small(type, {32, 16}, 3);
    const Block all = product(q, transposed(k));
    const Block scores = generate(float32, all.shape, [&](int i) { return i % 32 <= i / 32 ? all[i] : -infinity; });
    const Block top = folded(scores, 1, greater_of);
    const Block weights =
        generate(type, all.shape, [&](int i) { return std::max<Value>(scores[i] - top[i / 32] + 8, 0); });

    const Tensor seen = tl::arange(0, 32)(tl::none, tl::all) <= tl::arange(0, 64)(tl::all, tl::none);
    const Tensor s = tl::where(seen, tl::dot(given(q), tl::trans(given(k))), -tl::inf);
    const Tensor p = tl::maximum(s - tl::max(s, 1)(tl::all, tl::none) + 8, 0);
    expect(tl::sum(p, 1), folded(as(float32, weights), 1, std::plus()));
    expect(tl::dot(p.to(type), given(v)), product(weights, v));
  });
}

TEST(DotChains, AResultIsEitherOperandAndMayBeTransposed) {
  run([] {
    const Block a = small(float16, {64, 64}, 1), b = small(float16, {64, 16}, 2), c = as(float16, product(a, b));
    const Tensor x = given(a), y = given(b), z = tl::dot(x, y).to(float16);
    expect(tl::dot(tl::trans(x), z), product(transposed(a), c));
    expect(tl::dot(tl::trans(z), y), product(transposed(c), b));
    expect(tl::dot(z, tl::trans(z)), product(c, transposed(c)));
  });
}

TEST(DotChains, AResultIsReducedScannedAndReshapedAcrossWarps) {
  run({.warps = 8}, [] {
    const Block a = small(bfloat16, {64, 16}, 1), b = small(bfloat16, {16, 32}, 2), ab = product(a, b);
    const Tensor c = tl::dot(given(a), given(b));
    for (const int axis : {0, 1}) {
      expect(tl::max(c, axis), folded(ab, axis, greater_of));
      Block sums = ab;
      for (const std::vector<int>& line : lines_along(ab.shape, axis)) {
        for (std::size_t i = 1; i < line.size(); ++i) sums.values[line[i]] += sums[line[i - 1]];
      }
      expect(tl::cumsum(c, axis), sums);
    }
    const Block flat{float32, ab.values};
    expect(tl::sum(c), folded(flat, 0, std::plus()));
    expect(tl::reshape(c, flat.shape), flat);
    expect(tl::trans(c).to(float16), as(float16, transposed(ab)));
  });
}

TEST(DotChains, AResultOutlivesTheDotsThatAddToIt) {
  run([] {
    const Block a = small(float16, {32, 32}, 1), b = small(float16, {32, 32}, 2), ab = product(a, b);
    const Tensor x = given(a), y = given(b), twice_used = tl::dot(x, y), used_in_a_loop = tl::dot(x, y);
    expect(twice_used + tl::dot(y, x), ab + product(b, a));
    expect(twice_used, ab);
    Tensor last = tl::zeros({32, 32}, float32);
    for ([[maybe_unused]] auto i : tl::range(given(scalar_of(int32, 3)))) last = tl::dot(y, y, used_in_a_loop);
    expect(last, ab + product(b, b));
  });
}

TEST(DotChains, AnAccumulatorStartsFromALoad) {
  run([] {
    const Block a = small(float16, {3, 64, 32}, 1), b = small(float16, {3, 32, 32}, 2), c = small(float32, {64, 32}, 3);
    const Tensor a_at = input(a) + offsets({64, 32}), b_at = input(b) + offsets({32, 32});
    Tensor sums = given(c);
    for (auto i : tl::range(given(scalar_of(int32, 3))))
      sums += tl::dot(tl::load(a_at + i * 64 * 32), tl::load(b_at + i * 32 * 32));
    expect(sums, c + folded(product(a, b), 0, std::plus()));
  });
}

TEST(DotChains, ABarrierMayComeBetweenTheOperandsOfTwoDots) {
  run([] {
    const Block q = small(float16, {64, 32}, 1), k = small(float16, {32, 32}, 2), v = small(float16, {32, 16}, 3);
    const Block top = folded(q, 0, greater_of);
    const Block lowered = generate(float16, q.shape, [&](int i) { return q[i] - top[i % 32]; });
    const Tensor keys = given(k), x = given(q), queries = (x - tl::max(x, 0)).to(float16), values = given(v);
    expect(tl::dot(tl::dot(queries, keys).to(float16), values), product(as(float16, product(lowered, k)), v));
  });
}

TEST(DotChains, AnAccumulatorPassesBetweenLoopsWithOtherInstructions) {
  run([] {
    Tensor sums = tl::zeros({64, 32}, float32);
    Block expected = generate(float32, {64, 32}, [](int) { return 0; });
    for (const DType type : {float32, float16, float32}) {
      const Block a = small(type, {2, 64, 16}, 1), b = small(type, {2, 16, 32}, 2);
      const Tensor a_at = input(a) + offsets({64, 16}), b_at = input(b) + offsets({16, 32});
      for (auto i : tl::range(given(scalar_of(int32, 2)))) {
        sums = tl::dot(tl::load(a_at + i * 64 * 16), tl::load(b_at + i * 16 * 32), sums, {.input_precision = "ieee"});
      }
      expected = expected + folded(product(a, b), 0, std::plus());
    }
    expect(sums, expected);
  });
}

TEST(DotChains, SumsAreUsedAlikeBeforeAndAfterADotAddsToThem) {
  run([] {
    const Block a = small(float16, {64, 16}, 1), b = small(float16, {16, 16}, 2), ab = product(a, b);
    const Tensor x = given(a), y = given(b), once = tl::dot(x, y);
    expect(once.to(int32), as(int32, ab));
    expect(tl::dot(x, y, once).to(int32), as(int32, ab + ab));
  });
}

TEST(DotChains, TwoAccumulatorsShareAnOperandInALoop) {
  run([] {
    const Block a = small(float16, {4, 64, 32}, 1), b = small(float16, {4, 32, 32}, 2),
                c = small(float16, {4, 32, 16}, 3);
    const Tensor a_at = input(a) + offsets({64, 32}), b_at = input(b) + offsets({32, 32}),
                 c_at = input(c) + offsets({32, 16});
    Tensor plain = tl::zeros({64, 32}, float32), doubling = tl::zeros({64, 16}, float32);
    for (auto i : tl::range(given(scalar_of(int32, 4)))) {
      const Tensor x = tl::load(a_at + i * 64 * 32);
      plain += tl::dot(x, tl::load(b_at + i * 32 * 32));
      doubling = tl::dot(x, tl::load(c_at + i * 32 * 16), doubling * 2);
    }
    expect(plain, folded(product(a, b), 0, std::plus()));
    expect(doubling, folded(product(a, c), 0, [](Value sum, Value term) { return 2 * sum + term; }));
  });
}

TEST(DotChains, AnAccumulatorIsReadAndSkippedInItsLoop) {
  run([] {
    const Block a = small(float16, {4, 64, 16}, 1), b = small(float16, {16, 16}, 2);
    std::vector<Block> history{filled(float32, {64, 16}, 1)};
    for (int i = 0; i < 4; ++i) history.push_back(i == 2 ? history.back() : history.back() + product(layer(a, i), b));
    const Block last = history.back();
    history.pop_back();

    const Tensor a_at = input(a) + offsets({64, 16}), y = given(b), out = output(stacked(history)) + offsets({64, 16});
    Tensor sums = tl::full({64, 16}, 1, float32);
    for (auto i : tl::range(given(scalar_of(int32, 4)))) {
      const Tensor before = sums;
      TL_IF (i != 2) {
        sums = tl::dot(tl::load(a_at + i * 64 * 16), y, sums);
      }
      tl::store(out + i * 64 * 16, before);
    }
    expect(sums, last);
  });
}

TEST(DotChains, AnOperandThatIsTheSameInEachRoundOutlastsTheNextDot) {
  run({.warps = 8}, [] {
    const Block seeds = small(float32, {512}, 1), b = small(float16, {3, 32, 32}, 2);
    const Block a = generate(float16, {3, 128, 32}, [&](int i) { return seeds[i % 4096 / 8]; });
    const Block scores = product(a, b);
    const Block p = generate(float16, scores.shape, [&](int i) { return (static_cast<int>(scores[i]) & 3) - 1; });

    const Tensor few = given(seeds), b_at = input(b) + offsets({32, 32});
    Tensor sums = tl::zeros({128, 32}, float32);
    for (auto i : tl::range(given(scalar_of(int32, 3)))) {
      const Tensor x = tl::reshape(tl::broadcast_to(few(tl::all, tl::none), {512, 8}), {128, 32}).to(float16);
      const Tensor y = ((tl::dot(x, tl::load(b_at + i * 1024)).to(int32) & 3) - 1).to(float16);
      sums = tl::dot(y, tl::full({32, 32}, 1, float16), sums);
    }
    expect(sums, folded(product(p, filled(float16, {3, 32, 32}, 1)), 0, std::plus()));
  });
}

TEST(DotChains, OperandsAreDequantisedOrComputed) {
  run([] {
    const Block a = small(int8, {3, 64, 32}, 1), packed = random_block(uint8, {3, 16, 32}, 0, 255, 2);
    const Block scales = random_block(float16, {32}, 1, 3, 3);
    const Block weights = generate(float16, {3, 32, 32}, [&](int i) {
      const int k = i / 32, n = i % 32;
      return ((static_cast<int>(packed[k / 2 * 32 + n]) >> k % 2 * 4 & 15) - 8) * scales[n];
    });

    const Tensor k = tl::arange(0, 32)(tl::all, tl::none), n = tl::arange(0, 32)(tl::none, tl::all);
    const Tensor a_at = input(a) + offsets({64, 32}), packed_at = input(packed) + k / 2 * 32 + n, scale = given(scales);
    Tensor sums = tl::zeros({64, 32}, float32);
    for (auto i : tl::range(given(scalar_of(int32, 3)))) {
      const Tensor w = ((tl::load(packed_at + i * 16 * 32).to(int32) >> k % 2 * 4 & 15) - 8).to(float16) * scale;
      sums = tl::dot(tl::load(a_at + i * 64 * 32).to(float16), w, sums);
    }
    const Block expected = folded(product(as(float16, a), weights), 0, std::plus());
    expect(sums, expected);

    const Block triangle = generate(float32, {32, 32}, [](int i) { return i / 32 <= i % 32; });
    expect(tl::dot(tl::full({16, 32}, 3, float32), (k <= n).to(float32)),
           product(filled(float32, {16, 32}, 3), triangle));
  });
}

}  // namespace
}  // namespace tegula::test

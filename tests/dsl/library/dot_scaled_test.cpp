#include <cmath>

#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

constexpr Value e2m1[] = {0, 0.5, 1, 1.5, 2, 3, 4, 6, -0.0, -0.5, -1, -1.5, -2, -3, -4, -6};

/// An operand with K last, as it is on the host: what it means, and what memory holds.
struct Side {
  std::string_view format;
  Block values, stored;
  bool k_pack = true;
};

Side plain(std::string_view format, DType dtype, const Shape& shape, unsigned seed) {
  const Block values = random_block(dtype, shape, -4, 4, seed);
  return {format, values, values};
}

Side packed(const Shape& shape, unsigned seed, bool k_pack = true) {
  const Block codes = random_block(uint8, shape, 0, 15, seed);
  Shape halved = shape;
  halved.end()[k_pack ? -1 : -2] /= 2;
  const std::int64_t apart = k_pack ? 1 : shape.back();
  const Block bytes = generate(uint8, halved, [&](int i) {
    const std::int64_t low = i / apart * 2 * apart + i % apart;
    return codes[low] + 16 * codes[low + apart];
  });
  return {"e2m1", each(float32, codes, [](Value code) { return e2m1[static_cast<int>(code)]; }), bytes, k_pack};
}

/// Scales near 1, so that every sum is exact.
Block exponents(const Shape& shape, unsigned seed) { return random_block(uint8, shape, 126, 128, seed); }

Block scaled(const Block& values, const std::optional<Block>& scales) {
  if (!scales) return values;
  return generate(float64, values.shape, [&](int i) {
    const Value scale = (*scales)[i / (values.size() / scales->size())];
    return values[i] * (scales->dtype.is_floating() ? scale : scale == 255 ? not_a_number : std::exp2(scale - 127));
  });
}

void expect_product(const Side& a, const std::optional<Block>& a_scales, const Side& b,
                    const std::optional<Block>& b_scales, Value start = 0) {
  const Block x = scaled(a.values, a_scales), y = scaled(b.values, b_scales);
  const std::int64_t rows = x.shape.end()[-2], columns = y.shape.end()[-2], depth = x.shape.back();
  Shape shape = x.shape;
  shape.back() = columns;
  const Block expected = generate(float32, shape, [&](int i) {
    Value sum = start;
    const std::int64_t column = i / columns / rows * columns + i % columns;
    for (std::int64_t k = 0; k < depth; ++k) sum += x[i / columns * depth + k] * y[column * depth + k];
    return sum;
  });
  run([&] {
    const auto or_none = [](const std::optional<Block>& block) { return block ? given(*block) : Tensor(tl::none); };
    const Tensor acc = start == 0 ? Tensor(tl::none) : given(filled(float32, shape, start));
    expect(tl::dot_scaled(given(a.stored), or_none(a_scales), a.format, tl::trans(given(b.stored)), or_none(b_scales),
                          b.format, acc, {.lhs_k_pack = a.k_pack, .rhs_k_pack = b.k_pack}),
           expected);
  });
}

TEST(DotScaled, TakesEveryFormat) {
  expect_product(packed({64, 64}, 1), exponents({64, 2}, 2), packed({16, 64}, 3), exponents({16, 2}, 4), 3);
  expect_product(plain("e4m3", float8e4nv, {16, 64}, 1), exponents({16, 2}, 2), plain("e5m2", float8e5, {32, 64}, 3),
                 exponents({32, 2}, 4));
  expect_product(plain("bf16", bfloat16, {16, 32}, 1), {}, packed({16, 32}, 2), exponents({16, 1}, 3));
  expect_product(packed({16, 64}, 1), exponents({16, 2}, 2), plain("fp16", float16, {16, 64}, 3), {});
}

TEST(DotScaled, UnpacksAlongEitherDimensionAndInBatches) {
  expect_product(packed({2, 16, 64}, 1, false), exponents({2, 16, 2}, 2), packed({2, 32, 64}, 3, false),
                 exponents({2, 32, 2}, 4));
}

TEST(DotScaled, TakesAnFp8ScaleForEvery16) {
  expect_product(packed({16, 64}, 1), random_block(float8e4nv, {16, 4}, 1, 3), packed({16, 64}, 2),
                 random_block(float8e4nv, {16, 4}, -3, -1));
}

TEST(DotScaled, SpreadsAScaleThatIsNan) {
  Block scales = exponents({16, 2}, 2);
  scales.values[5] = 255;
  expect_product(packed({16, 64}, 1), scales, packed({16, 64}, 3), scales);
}

TEST(DotScaled, ScalesIn16Bits) {
  run([] {
    // Each operand is all ones, and is given as its bits.
    const auto sum = [](std::string_view format, int one, Value exponent, bool fast_math = false) {
      const Tensor ones = given(filled(uint16, {16, 32}, one));
      return tl::dot_scaled(ones, given(filled(uint8, {16, 1}, exponent)), format, tl::full({32, 16}, 0x38, uint8),
                            tl::none, "e4m3", tl::none, {.fast_math = fast_math});
    };
    expect(sum("bf16", 0x3f80, 127 + 20), filled(float32, {16, 16}, 0x1p25));
    expect(sum("fp16", 0x3c00, 127 + 20), filled(float32, {16, 16}, infinity));
    expect(sum("bf16", 0x3f80, 0), filled(float32, {16, 16}, 0));
    expect(sum("bf16", 0x3f80, 255, true), filled(float32, {16, 16}, infinity));
  });
}

TEST(DotScaled, NamesWhatItRefuses) {
  const auto multiplying = [](std::string_view format, DType dtype, const Block& scales, bool k_pack = true) {
    return [=] {
      const Tensor a = tl::zeros({32, 32}, dtype), b = tl::zeros({32, 16}, bfloat16);
      tl::dot_scaled(at_fault(a), given(scales), format, b, tl::none, "bf16", tl::none, {.lhs_k_pack = k_pack});
    };
  };
  const Block scales = exponents({32, 1}, 1);
  EXPECT_TRUE(refused({"left format is \"e3m2\"", "e2m1"}, multiplying("e3m2", uint8, scales)));
  EXPECT_TRUE(refused({"fp16[32, 32]", "\"bf16\""}, multiplying("bf16", float16, scales)));
  EXPECT_TRUE(refused({"only \"e2m1\""}, multiplying("e4m3", uint8, scales, false)));
  EXPECT_TRUE(refused({"uint8[32, 1]", "every 32", "[32, 2]"}, multiplying("e2m1", uint8, scales)));
  EXPECT_TRUE(refused({"scales must be uint8", "fp32"}, multiplying("e4m3", uint8, filled(float32, {32, 1}, 1))));
  EXPECT_TRUE(refused({"bf16[32, 64]", "bf16[32, 16]"}, multiplying("e2m1", uint8, exponents({32, 2}, 1))));
}

}  // namespace
}  // namespace tegula::test

#include <cmath>
#include <numbers>

#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

using Four = std::array<std::uint64_t, 4>;

void expect_words(const std::array<Tensor, 4>& actual, DType dtype, const Shape& shape, const Four& words) {
  for (int i = 0; i < 4; ++i) expect(actual[i], filled(dtype, shape, words[i]));
}

// The known answers are those that Random123 publishes.

TEST(Philox, GivesTheKnownAnswersFor32Bits) {
  run([] {
    const auto word = [](Value value) { return given(scalar_of(uint32, value)); };
    expect_words(tl::randint4x(0, word(0)), uint32, {}, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
    const Tensor ones = given(scalar_of(int32, -1));
    expect_words(tl::philox(ones, ones, ones, ones, -1), uint32, {}, {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
    const Four of_pi = {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1};
    expect_words(tl::philox(0x299f31d0a4093822, word(0x243f6a88), 0x85a308d3, 0x13198a2e, 0x03707344), uint32, {},
                 of_pi);
    expect_words(tl::philox_impl(word(0x243f6a88), 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0), uint32,
                 {}, of_pi);
  });
}

TEST(Philox, GivesTheKnownAnswersFor64Bits) {
  run([] {
    const Tensor zero = given(scalar_of(int64, 0));
    expect_words(tl::philox(0, zero, zero, zero, zero), uint64, {1},
                 {0x16554d9eca36314c, 0xdb20fe9d672d0fdc, 0xd7e772cee186176b, 0x7e68b68aec7ba23b});
    const Tensor ones = given(scalar_of(uint64, most(uint64)));
    expect_words(tl::philox_impl(ones, ones, ones, ones, ones, ones, 7), uint64, {},
                 {0x071dd84367903154, 0x48e2bbdc722b37d1, 0x6afa9890bb89f76c, 0x9194c8d8ada56ac7});
  });
}

// These are what Triton 3.6 gave on an H100.
TEST(Random, HasTritonsBits) {
  run([] {
    const Tensor i = tl::arange(0, 2);
    const Tensor small = given(scalar_of(int32, 123));
    const Tensor large = given(scalar_of(int64, 0x10000000007));
    expect(tl::randint(small, i.to(int64) << 29), {uint32, {287538396, 506090632}});
    expect(tl::randint(large, i.to(int64) << 29), {uint32, {871882489, 850641213}});
    const auto [a, b, c, d] = tl::randint4x(small, i);
    expect(a ^ b ^ c ^ d, {uint32, {4172784326, 878222930}});
    expect(tl::rand(123, i), {float32, {0.13389548659324646, 0.7207006216049194}});
    expect(tl::rand(large, i.to(uint8)), {float32, {0.40600189566612244, 0.7344471216201782}});
    expect(tl::randn(small, i), {float32, {0.6753042936325073, 0.8019989728927612}}, 1e-5);
    expect(tl::randn(large, i), {float32, {1.1494414806365967, 0.7271011471748352}}, 1e-5);
  });
}

TEST(Random, CountsWithBothHalvesOfAWideOffsetOnly) {
  run([] {
    const Tensor offset = given(scalar_of(int32, -5));
    expect(tl::randint(9, offset) == tl::philox(9, -5, 0, 0, 0)[0], scalar_of(int1, 1));
    expect(tl::randint(9, offset.to(int64)) == tl::philox(9, -5, -1, 0, 0)[0], scalar_of(int1, 1));
  });
}

TEST(Random, MakesFloatsOfAllFourWords) {
  const std::array<std::uint32_t, 4> magnitudes = {0x6627e8d5, ~0xe169c58dU, ~0xbc57ac4cU, ~0x9b00dbd8U};
  const auto uniform = [&](int i) { return static_cast<float>(magnitudes[i]) * 4.6566127342e-10F; };
  run([&] {
    const Tensor zero = given(scalar_of(int32, 0));
    const std::array<Tensor, 4> uniforms = tl::rand4x(zero, zero);
    const std::array<Tensor, 4> normals = tl::randn4x(zero, zero);
    for (int i = 0; i < 4; ++i) {
      const double angle = 2 * std::numbers::pi * uniform(i | 1);
      const double normal = std::sqrt(-2 * std::log(uniform(i & 2))) * (i % 2 ? std::sin(angle) : std::cos(angle));
      expect(uniforms[i], scalar_of(float32, uniform(i)));
      expect(normals[i], scalar_of(float32, normal), 1e-5);
    }
  });
}

TEST(Random, StaysBelowOneAndFinite) {
  run([] {
    const Value top = 1 - 0x1p-24;
    expect(tl::uint_to_uniform_float(given({int32, {0, -1, INT32_MAX, INT32_MIN}})), {float32, {0, 0, top, top}});
    expect(tl::uint_to_uniform_float(given({uint64, {most(uint64), most(int64)}})), {float32, {0, 0x1.fffffcp-1}});
    expect(tl::pair_uniform_to_normal(given({float32, {0}}), 0.0).first, {float32, {5.6776924}}, 1e-5);
  });
}

TL_KERNEL(draw, Tensor out) { tl::store(out, tl::rand(123, tl::program_id(0))); }

TEST(Random, DoesNotOverflowInDebugMode) {
  const Array out = to_array({float32, {0}});
  draw[1](out, "debug"_a = true);
  EXPECT_TRUE(holds(out, {float32, {0.13389548659324646}}));
}

TEST(Random, NamesWhatItRefuses) {
  EXPECT_TRUE(refused({"seed must be an integer", "fp32"}, [] { tl::rand(at_fault(1.5), 0); }));
  EXPECT_TRUE(refused({"n_rounds is -1"}, [] { tl::randn(at_fault(1), 0, -1); }));
  EXPECT_TRUE(refused({"32 or 64 bits", "int8"}, [] { tl::philox(at_fault(1), tl::zeros({}, int8), 0, 0, 0); }));
  EXPECT_TRUE(refused({"uint32 or uint64", "int32"}, [] { tl::philox_impl(at_fault(0), 0, 0, 0, 0, 0); }));
  EXPECT_TRUE(refused({"uint_to_uniform_float", "fp32"}, [] { tl::uint_to_uniform_float(at_fault(0.5)); }));
}

}  // namespace
}  // namespace tegula::test

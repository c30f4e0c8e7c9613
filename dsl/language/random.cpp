// Philox (Salmon and others, 2011), and the ways in which Triton turns its words into floats.
#include <tegula/language.h>

#include <numbers>

#include "dsl/language/rules.h"

namespace tegula::language {
namespace {

constexpr ArithmeticOptions wrapping{.sanitize_overflow = false};

struct PhiloxConstants {
  std::uint64_t multipliers[2];
  std::uint64_t key_steps[2];
};

constexpr PhiloxConstants philox32{{0xD2511F53, 0xCD9E8D57}, {0x9E3779B9, 0xBB67AE85}};
constexpr PhiloxConstants philox64{{0xD2E7470EE14C6C93, 0xCA5A826395121157}, {0x9E3779B97F4A7C15, 0xBB67AE8584CAA73B}};

}  // namespace

std::array<Tensor, 4> philox_impl(const Operand& c0, const Operand& c1, const Operand& c2, const Operand& c3,
                                  const Operand& k0, const Operand& k1, int n_rounds) {
  const Call call(c0);
  const DType word = type_of(c0).dtype;
  if (word != uint32 && word != uint64) refuse("philox_impl takes uint32 or uint64, but got {}", type_of(c0));
  if (n_rounds < 0) refuse("philox: n_rounds is {}, but cannot be negative", n_rounds);
  const auto& [multipliers, key_steps] = word == uint32 ? philox32 : philox64;
  const Tensor a = full({}, multipliers[0], word);
  const Tensor b = full({}, multipliers[1], word);
  const auto start = [&](const Operand& x) { return x.is_literal() ? as_tensor(coerce(x, word)) : x.tensor(); };

  std::array<Tensor, 4> c = {start(c0), start(c1), start(c2), start(c3)};
  std::array<Tensor, 2> key = {start(k0), start(k1)};
  for (int round = 0; round < n_rounds; ++round) {
    c = {umulhi(b, c[2]) ^ c[1] ^ key[0], mul(b, c[2], wrapping),  //
         umulhi(a, c[0]) ^ c[3] ^ key[1], mul(a, c[0], wrapping)};
    key = {add(key[0], key_steps[0], wrapping), add(key[1], key_steps[1], wrapping)};
  }
  return c;
}

std::array<Tensor, 4> philox(const Operand& seed, const Operand& c0, const Operand& c1, const Operand& c2,
                             const Operand& c3, int n_rounds) {
  const Call call(seed);
  if (!type_of(seed).dtype.is_int()) refuse("philox: the seed must be an integer, but is {}", type_of(seed));
  const int bits = type_of(c0).dtype.primitive_bitwidth();
  if (bits < 32) refuse("philox: the counter's words must have 32 or 64 bits, but the first is {}", type_of(c0));
  const DType word = integer_type(bits, false);
  const auto as_word = [&](const Operand& c) { return cast(c, word, {.bitcast = true}); };
  const Tensor key = cast(seed, uint64);
  // In Triton that zero is a block, and so are the results then.
  const Tensor high = bits == 32 ? (key >> 32).to(word) : zeros({1}, word);
  return philox_impl(as_word(c0), as_word(c1), as_word(c2), as_word(c3), key.to(word), high, n_rounds);
}

std::array<Tensor, 4> randint4x(const Operand& seed, const Operand& offset, int n_rounds) {
  const Call call(seed);
  const DType dtype = type_of(offset).dtype;
  const bool is_wide = dtype.primitive_bitwidth() > 32;
  if (is_wide && !dtype.is_int()) refuse("philox: the offset must be an integer, but is {}", type_of(offset));
  const Tensor low = cast(offset, uint32);
  const Tensor zero = zeros_like(low);
  return philox(seed, low, is_wide ? (offset >> 32).to(uint32) : zero, zero, zero, n_rounds);
}

Tensor uint_to_uniform_float(const Operand& x) {
  const Call call(x);
  const DType dtype = type_of(x).dtype;
  const int bits = dtype.primitive_bitwidth();
  if (!dtype.is_int() || bits < 32) {
    refuse("uint_to_uniform_float takes integers of 32 or 64 bits, but got {}", type_of(x));
  }
  const Tensor word = cast(x, integer_type(bits, true), {.bitcast = true});
  // The greatest word rounds up to a power of two, so each scale is a little less than the reciprocal of that.
  return where(word < 0, ~word, word) * (bits == 32 ? 4.6566127342e-10 : 1.0842020432385337e-19);
}

std::pair<Tensor, Tensor> pair_uniform_to_normal(const Operand& u1, const Operand& u2) {
  const Call call(u1);
  const Tensor radius = sqrt(-2.0 * log(maximum(1.0e-7, u1)));
  const Tensor angle = 2 * std::numbers::pi * u2;
  return {radius * cos(angle), radius * sin(angle)};
}

std::array<Tensor, 4> rand4x(const Operand& seed, const Operand& offset, int n_rounds) {
  const Call call(seed);
  std::array<Tensor, 4> words = randint4x(seed, offset, n_rounds);
  for (Tensor& word : words) word = uint_to_uniform_float(word);
  return words;
}

std::array<Tensor, 4> randn4x(const Operand& seed, const Operand& offset, int n_rounds) {
  const Call call(seed);
  const auto [u1, u2, u3, u4] = rand4x(seed, offset, n_rounds);
  const auto [n1, n2] = pair_uniform_to_normal(u1, u2);
  const auto [n3, n4] = pair_uniform_to_normal(u3, u4);
  return {n1, n2, n3, n4};
}

Tensor randint(const Operand& seed, const Operand& offset, int n_rounds) {
  return randint4x(seed, offset, n_rounds)[0];
}

Tensor rand(const Operand& seed, const Operand& offset, int n_rounds) {
  const Call call(seed);
  return uint_to_uniform_float(randint(seed, offset, n_rounds));
}

Tensor randn(const Operand& seed, const Operand& offset, int n_rounds) {
  const Call call(seed);
  const std::array<Tensor, 4> words = randint4x(seed, offset, n_rounds);
  return pair_uniform_to_normal(uint_to_uniform_float(words[0]), uint_to_uniform_float(words[1])).first;
}

}  // namespace tegula::language

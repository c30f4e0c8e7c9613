#include <tegula/language/random.h>

#include <cmath>
#include <numbers>

#include "probe.h"

/// Philox 4x32-10 of a counter and a key of zeros, from Random123's known answers.
const Numbers words = {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8};

double uniform(int i) { return (words[i] < 0x1p31 ? words[i] : 0x1p32 - 1 - words[i]) / 0x1p31; }

double normal(int i) {
  const double radius = std::sqrt(-2 * std::log(uniform(i & 2))), angle = 2 * std::numbers::pi * uniform(i | 1);
  return radius * (i % 2 == 0 ? std::cos(angle) : std::sin(angle));
}

void body() {
  const Tensor zero = ints({0}), word = zero.to(tl::uint32);
  expect(tl::randint(0, zero).to(tl::uint32), {words[0]});
  expect(tl::randint(0, zero, 7) == tl::randint(0, zero, 10), {0});
  expect(tl::rand(0, zero), {uniform(0)});
  expect(tl::randn(0, zero), {normal(0)}, 1e-4);
  for (int i = 0; i < 4; ++i) {
    expect(tl::randint4x(0, zero)[i].to(tl::uint32), {words[i]});
    expect(tl::rand4x(0, zero)[i], {uniform(i)});
    expect(tl::randn4x(0, zero)[i], {normal(i)}, 1e-4);
    expect(tl::philox(0, word, word, word, word)[i], {words[i]});
    expect(tl::philox_impl(word, word, word, word, word, word)[i], {words[i]});
  }
  expect(tl::uint_to_uniform_float(ints({1 << 29})), {0.25});
  const auto [x, y] = tl::pair_uniform_to_normal(floats({std::exp(-2)}), floats({1.0 / 12}));
  expect(x, {std::sqrt(3)});
  expect(y, {1});
}

int main() { run(body); }

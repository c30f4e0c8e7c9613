#include "tests/kernels/bytes.h"

#include <algorithm>
#include <bit>
#include <random>

namespace tegula::test {

Bytes random_bytes(int count) {
  std::mt19937 random(count);
  Bytes bytes(count);
  for (std::uint8_t& byte : bytes) byte = random() % 3 == 0 ? 255 : random() % 256;
  return bytes;
}

std::vector<NamedBytes> hard_bytes(int count) {
  std::mt19937 random(count);
  const auto each = [&](const auto& value) {
    Bytes bytes(count);
    for (int i = 0; i < count; ++i) bytes[i] = value(i);
    return bytes;
  };
  return {
      {"every value in turn", each([](int i) { return i % 256; })},
      {"every value, each with a count of its own", each([&](int i) { return 256.0 * i * i / count / count; })},
      {"all 0", Bytes(count, 0)},
      {"all 255", Bytes(count, 255)},
      {"90% one value", each([&](int) { return random() % 10 == 0 ? random() % 256 : 77; })},
      {"each value half as common as the last", each([&](int) { return 128 + std::countr_zero(random()); })},
      {"values 32 apart, which share a bank", each([&](int) { return random() % 8 * 32 + 31; })},
  };
}

testing::AssertionResult counts_as_host(const Counter& counter, const Bytes& bytes, int first, int count) {
  std::vector<std::int64_t> expected(256);
  for (int i = first; i < first + count; ++i) ++expected[bytes.at(i)];
  const Array input(bytes);
  const Array counts(std::vector<std::int64_t>(256, -1));
  counter(input.slice(first, count), counts);

  const std::vector<std::int64_t> got = counts.to_vector<std::int64_t>();
  const auto [wrong, right] = std::ranges::mismatch(got, expected);
  if (wrong == got.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "in " << count << " bytes from " << first << ", the count of "
                                     << wrong - got.begin() << " is " << *wrong << ", not " << *right;
}

}  // namespace tegula::test

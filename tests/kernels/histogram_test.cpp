#include <gtest/gtest.h>
#include <tegula/tegula.h>

#include <random>

#include "tests/support/backend.h"
#include "tests/support/errors.h"

namespace tegula::test {
namespace {

std::vector<std::uint8_t> random_bytes(int count) {
  std::mt19937 random(count);
  std::vector<std::uint8_t> bytes(count);
  for (std::uint8_t& byte : bytes) byte = random() % 3 == 0 ? 255 : random() % 256;
  return bytes;
}

void expect_counts(int first, int count, const kernels::Options& options = {}) {
  const std::vector<std::uint8_t> bytes = random_bytes(first + count);
  std::vector<std::int64_t> expected(256);
  for (int i = first; i < first + count; ++i) ++expected[bytes[i]];
  const Array counts(std::vector<std::int64_t>(256, -1));
  const Array input(bytes);
  kernels::histogram(input.slice(first, count), counts, options);
  EXPECT_EQ(counts.to_vector<std::int64_t>(), expected) << count << " bytes from " << first;
}

TEST(Histogram, CountsAnyLength) {
  for (const int count : {0, 1, 15, 1025, 16384, 50001}) expect_counts(0, count);
}

TEST(Histogram, CountsAtAnyAlignment) {
  expect_counts(3, 5);
  for (const int first : {1, 15}) expect_counts(first, 20000);
}

TEST(Histogram, WorkspaceIsLeftReadyForTheNextCall) {
  const auto bytes = static_cast<std::int64_t>(kernels::histogram_workspace_bytes({}));
  const Array workspace = Array::zeros(uint8, {bytes});
  for (const int count : {40000, 0, 50001}) expect_counts(5, count, {.workspace = workspace});
  EXPECT_EQ(workspace.to_vector<std::uint8_t>(), std::vector<std::uint8_t>(bytes));
}

TEST(Histogram, CountsMillions) {
  if (backend() == Backend::emulator) GTEST_SKIP() << "too slow to emulate";
  expect_counts(7, 20'000'003);
}

TEST(Histogram, CountsPastTwoToThe32) {
  if (backend() != Backend::gpu) GTEST_SKIP() << "only on a GPU";
  const std::int64_t count = (std::int64_t{1} << 32) + 12345;
  const Array counts(int64, {256});
  kernels::histogram(Array::zeros(uint8, {count}), counts);
  std::vector<std::int64_t> expected(256);
  expected[0] = count;
  EXPECT_EQ(counts.to_vector<std::int64_t>(), expected);
}

TEST(Histogram, RefusesUnsuitableArrays) {
  const Array bytes = Array::zeros(uint8, {8});
  const Array counts(int64, {256});
  EXPECT_TRUE(fails_with([&] { kernels::histogram(Array(int8, {8}), counts); }, {"uint8", "int8[8]"}));
  EXPECT_TRUE(fails_with([&] { kernels::histogram(bytes, Array(int32, {256})); }, {"256 of int64", "int32[256]"}));
  EXPECT_TRUE(fails_with([&] { kernels::histogram(counts.reinterpret(uint8), counts); }, {"overlap"}));
  EXPECT_TRUE(fails_with([&] { kernels::histogram(bytes, counts, {.workspace = bytes}); }, {"workspace"}));
}

}  // namespace
}  // namespace tegula::test

#include <gtest/gtest.h>
#include <tegula/tegula.h>

#include "tests/kernels/bytes.h"
#include "tests/support/backend.h"
#include "tests/support/errors.h"

namespace tegula::test {
namespace {

Counter with(const kernels::Options& options) {
  return [=](const View& bytes, const View& counts) { kernels::histogram(bytes, counts, options); };
}

Array make_workspace() {
  return Array::zeros(uint8, {static_cast<std::int64_t>(kernels::histogram_workspace_bytes({}))});
}

void expect_counts(int first, int count, const kernels::Options& options = {}) {
  EXPECT_TRUE(counts_as_host(with(options), random_bytes(first + count + 16), first, count));
}

TEST(Histogram, CountsAnyLength) {
  for (const int count : {0, 1, 15, 1025, 16384, 50001}) expect_counts(0, count);
}

TEST(Histogram, CountsAtAnyAlignment) {
  expect_counts(3, 5);
  for (int first = 0; first <= 17; ++first) expect_counts(first, 20000 + 7 * first);
}

TEST(Histogram, WorkspaceIsLeftReadyForTheNextCall) {
  const Array workspace = make_workspace();
  for (const int count : {40000, 0, 50001}) expect_counts(5, count, {.workspace = workspace});
  EXPECT_EQ(workspace.to_vector<std::uint8_t>(), Bytes(workspace.size()));
}

TEST(Histogram, CountsEveryValueAndSkewedData) {
  const Array workspace = make_workspace();
  const int count = backend() == Backend::emulator ? 500'009 : 5'000'011;
  for (const auto& [name, bytes] : hard_bytes(count + 32)) {
    EXPECT_TRUE(counts_as_host(with({}), bytes, 0, count)) << name;
    EXPECT_TRUE(counts_as_host(with({.workspace = workspace}), bytes, 9, count)) << name;
  }
}

TEST(Histogram, CountsAroundEveryBoundaryAtEveryAlignment) {
  const Array workspace = make_workspace();
  const Bytes bytes = random_bytes(3 * 32768 + 64);
  for (const int boundary : {16, 32, 4096, 2 * 4096, 3 * 4096, 16384, 32768, 3 * 16384, 2 * 32768, 3 * 32768}) {
    for (int first = 0; first <= 17; ++first) {
      // The boundary may be reckoned from the first byte, or from the first aligned one.
      for (const int head : {0, 16 - first % 16}) {
        for (const int count : {boundary + head - 1, boundary + head, boundary + head + 1}) {
          ASSERT_TRUE(counts_as_host(with({}), bytes, first, count));
          ASSERT_TRUE(counts_as_host(with({.workspace = workspace}), bytes, first, count));
        }
      }
    }
  }
}

TEST(Histogram, CountsFewBytesAtEveryAlignment) {
  const Array workspace = make_workspace();
  for (int first = 0; first <= 17; ++first) {
    for (int count = 0; count <= 35; ++count) {
      expect_counts(first, count);
      expect_counts(first, count, {.workspace = workspace});
    }
  }
}

TEST(Histogram, CountsMillions) {
  if (backend() == Backend::emulator) GTEST_SKIP() << "too slow to emulate";
  expect_counts(7, 20'000'003);
}

TEST(Histogram, CountsPastTwoToThe32) {
  if (backend() != Backend::gpu) GTEST_SKIP() << "only on a GPU";
  const std::int64_t size = (std::int64_t{1} << 32) + 12345;
  const Array bytes(uint8, {size});
  const Array piece(Bytes(1 << 26, 201));
  for (std::int64_t done = 0; done < size; done += piece.size()) {
    const std::int64_t length = std::min(piece.size(), size - done);
    bytes.slice(done, length).copy_from(piece.slice(0, length));
  }
  // An offset that wraps would miss this one.
  bytes.slice(size - 5000, 1).copy_from(View(Bytes{7}));

  const Array workspace = make_workspace();
  for (const View& given : {View(), View(workspace)}) {
    for (const int first : {0, 5}) {
      const Array counts(std::vector<std::int64_t>(256, -1));
      kernels::histogram(bytes.slice(first, size - first), counts, {.workspace = given});
      std::vector<std::int64_t> expected(256);
      expected[201] = size - first - 1;
      expected[7] = 1;
      EXPECT_EQ(counts.to_vector<std::int64_t>(), expected) << "from " << first << ", workspace " << given.size();
    }
  }
}

TEST(Histogram, RefusesUnsuitableArrays) {
  const Array bytes = Array::zeros(uint8, {8});
  const Array counts(int64, {256});
  EXPECT_TRUE(fails_with([&] { kernels::histogram(Array(int8, {8}), counts); }, {"uint8", "int8[8]"}));
  EXPECT_TRUE(fails_with([&] { kernels::histogram(bytes, Array(int32, {256})); }, {"256 of int64", "int32[256]"}));
  EXPECT_TRUE(fails_with([&] { kernels::histogram(counts.reinterpret(uint8), counts); }, {"overlap"}));
  const Array room = Array::zeros(uint8, {16384});
  const auto refuses = [&](const View& input, const View& output, const View& workspace, Words words) {
    return fails_with([&] { kernels::histogram(input, output, {.workspace = workspace}); }, words);
  };
  EXPECT_TRUE(refuses(bytes, counts, room.slice(0, 4096), {"histogram: the workspace", "8192", "uint8[4096]"}));
  EXPECT_TRUE(refuses(bytes, counts, room.slice(1, 8192), {"histogram: the workspace", "aligned"}));
  EXPECT_TRUE(refuses(room, counts, room, {"the workspace must not overlap the bytes"}));
  EXPECT_TRUE(refuses(bytes, room.slice(0, 2048).reinterpret(int64), room, {"must not overlap the workspace"}));
}

}  // namespace
}  // namespace tegula::test

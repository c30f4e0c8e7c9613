// The examples that do the work of two shipped kernels must give the same exact results.
#include <gtest/gtest.h>

#include "examples/plain_components.h"
#include "examples/plain_histogram.h"
#include "tests/kernels/bytes.h"
#include "tests/kernels/flood_fill.h"
#include "tests/support/backend.h"
#include "tests/support/errors.h"

namespace tegula::test {
namespace {

namespace plain = examples::plain;

Counter with(const std::optional<View>& workspace) {
  return [=](const View& bytes, const View& counts) { plain::histogram(bytes, counts, workspace); };
}

void label(const View& images, const View& labels, const View& sizes) {
  plain::connected_components(images, labels, sizes);
}

TEST(PlainHistogram, CountsAnyLengthAtAnyAlignment) {
  for (const auto& [first, count] : {std::pair{0, 0}, {3, 5}, {0, 1025}, {1, 40000}, {15, 50001}}) {
    EXPECT_TRUE(counts_as_host(with({}), random_bytes(first + count + 16), first, count));
  }
}

TEST(PlainHistogram, CountsSkewedDataInOneWorkspace) {
  const Array workspace = Array::zeros(int64, {257});
  const int count = backend() == Backend::emulator ? 40000 : 1'000'003;
  for (const auto& [name, bytes] : hard_bytes(count + 32)) {
    EXPECT_TRUE(counts_as_host(with(workspace), bytes, 9, count)) << name;
  }
}

TEST(PlainHistogram, RefusesUnsuitableArrays) {
  const Array bytes(uint8, {8}), counts(int64, {256});
  EXPECT_TRUE(fails_with([&] { plain::histogram(counts, counts); }, {"uint8"}));
  EXPECT_TRUE(fails_with([&] { plain::histogram(bytes, counts.slice(0, 255)); }, {"256 of int64"}));
  EXPECT_TRUE(fails_with([&] { plain::histogram(bytes, counts, Array(int64, {256})); }, {"257 of int64"}));
}

TEST(PlainComponents, LabelsHardPatterns) {
  // A tile has up to 16 rows, and 32 columns.
  const auto [height, width] = backend() == Backend::emulator ? std::pair{19, 37} : std::pair{141, 269};
  for (const auto& [name, pattern] : hard_patterns(height, width)) {
    EXPECT_TRUE(labels_as_flood_fill(label, {height, width, pattern})) << name;
  }
}

TEST(PlainComponents, LabelsBatchesOfAnyShape) {
  for (const auto& [height, width] : {std::pair{1, 1}, {1, 67}, {35, 1}, {9, 33}, {0, 5}}) {
    EXPECT_TRUE(labels_as_flood_fill(label, {height, width, {noise(100), noise(90, 3), noise(50)}}));
  }
}

TEST(PlainComponents, RefusesUnsuitableArrays) {
  const Array image(uint8, {4, 4}), labels(int32, {4, 4}), sizes(int32, {4, 4});
  EXPECT_TRUE(fails_with([&] { label(image.reshape({16}), labels, sizes); }, {"[..., H, W]"}));
  EXPECT_TRUE(fails_with([&] { label(Array(float32, {4, 4}), labels, sizes); }, {"integers"}));
  EXPECT_TRUE(fails_with([&] { label(image, labels, sizes.slice(0, 15)); }, {"every pixel"}));
}

}  // namespace
}  // namespace tegula::test

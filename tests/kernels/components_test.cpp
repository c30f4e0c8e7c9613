#include <gtest/gtest.h>
#include <tegula/tegula.h>

#include <algorithm>

#include "tests/kernels/flood_fill.h"
#include "tests/support/backend.h"
#include "tests/support/errors.h"

namespace tegula::test {
namespace {

void label(const View& images, const View& labels, const View& sizes) {
  kernels::connected_components(images, labels, sizes);
}

/// Every comparison with the flood fill comes through here. `how` is what else labels_as_flood_fill takes.
testing::AssertionResult is_exact(const Images& images, const auto&... how) {
  return labels_as_flood_fill(label, images, how...);
}

/// Tuning runs every config several times for each type and size. The emulator does that soonest on one blank image.
void tune(int height, int width, DType dtype = uint8) {
  if (!emulated()) return;
  label(Array::zeros(dtype, {height, width}), Array(int32, {height, width}), Array(int32, {height, width}));
}

void expect_hard_patterns(int height, int width, Offsets offsets = {}) {
  tune(height, width);
  for (const auto& [name, pattern] : hard_patterns(height, width)) {
    EXPECT_TRUE(is_exact({height, width, pattern}, offsets)) << name;
  }
}

/// `convert` must keep zero and tell the other values apart.
template <class T>
void expect_type(const Images& images, T (*convert)(int)) {
  std::vector<T> pixels(images.pixels.size());
  std::transform(images.pixels.begin(), images.pixels.end(), pixels.begin(), convert);
  tune(images.height, images.width, dtype_of<T>);
  EXPECT_TRUE(is_exact(images, Array(pixels))) << to_string(dtype_of<T>);
}

TEST(FloodFill, GivesWhatIsWorkedOutByHand) {
  Images images(3, 4, {noise(0), noise(0)});
  images.pixels = {0, 5, 0, 3, 5, 0, 0, 3, 3, 0, 5, 3,  //
                   3, 0, 0, 3, 3, 0, 3, 0, 0, 3, 1, 1};
  const Labelling result = flood_fill(images);
  EXPECT_EQ(result.labels, (std::vector{0,  2, 0, 4,  2,  0, 0,  4, 9, 0,  11, 4,  //
                                        13, 0, 0, 13, 13, 0, 13, 0, 0, 13, 23, 23}));
  EXPECT_EQ(result.sizes, (std::vector{0, 2, 0, 3, 2, 0, 0, 3, 1, 0, 1, 3,  //
                                       5, 0, 0, 5, 5, 0, 5, 0, 0, 5, 2, 2}));
}

TEST(FloodFill, SpiralIsOneComponent) {
  EXPECT_EQ(std::ranges::max(flood_fill({141, 269, spiral(141, 269)}).labels), 1);
}

TEST(Components, LabelIsOnePlusTheLeastIndexAndSizeIsTheCount) {
  const Array image(std::vector<std::uint8_t>{0, 5, 0, 3, 5, 0, 0, 3, 3, 0, 5, 3});
  const Array labels(int32, {3, 4});
  const Array sizes(int32, {3, 4});
  kernels::connected_components(image.reshape({3, 4}), labels, sizes);
  EXPECT_EQ(labels.to_vector<int>(), (std::vector{0, 2, 0, 4, 2, 0, 0, 4, 9, 0, 11, 4}));
  EXPECT_EQ(sizes.to_vector<int>(), (std::vector{0, 2, 0, 3, 2, 0, 0, 3, 1, 0, 1, 3}));
}

// A tile has up to 128 rows and up to 256 columns, so sides beyond those cross seams both ways.

TEST(Components, HardPatternsWithOddSides) { expect_hard_patterns(141, 269); }

TEST(Components, HardPatternsWithAWidthThatIsAMultipleOf16) { expect_hard_patterns(130, 272); }

TEST(Components, HardPatternsInWholeTilesOnly) { expect_hard_patterns(128, 256); }

TEST(Components, HardPatternsAtAddressesThatAreNotAligned) {
  expect_hard_patterns(130, 272, {.images = 3, .labels = 1, .sizes = 2});
}

TEST(Components, AnyOneArrayMayBeUnaligned) {
  const Images image(130, 272, noise(60, 2));
  for (const Offsets offsets : {Offsets{.images = 4}, Offsets{.labels = 3}, Offsets{.sizes = 1}}) {
    EXPECT_TRUE(is_exact(image, offsets));
  }
}

TEST(Components, HardPatternsInOneRowOrOneColumn) {
  expect_hard_patterns(1, 1);
  expect_hard_patterns(1, 601);
  expect_hard_patterns(301, 1);
  if (emulated()) return;
  expect_hard_patterns(1, 9001);
  expect_hard_patterns(9001, 1);
}

TEST(Components, HardPatternsInSmallImages) {
  for (const auto& [height, width] : {std::pair{9, 33}, {17, 31}, {40, 32}, {67, 2}, {2, 301}}) {
    expect_hard_patterns(height, width);
  }
}

TEST(Components, HardPatternsInLargeImages) {
  if (emulated()) GTEST_SKIP() << "too slow to emulate";
  expect_hard_patterns(512, 512);
  expect_hard_patterns(257, 1025, {.images = 1});
  EXPECT_TRUE(is_exact({2048, 2048, noise(45)}));
  EXPECT_TRUE(is_exact({2048, 2048, spiral(2048, 2048)}));
  EXPECT_TRUE(is_exact(mixed_image(1500)));
}

TEST(Components, AnImageOf16384By16384) {
  if (backend() != Backend::gpu) GTEST_SKIP() << "only on a GPU";
  EXPECT_TRUE(is_exact(mixed_image(16384)));
}

TEST(Components, LabelsReachTwoToThe31) {
  if (backend() != Backend::gpu) GTEST_SKIP() << "only on a GPU";
  constexpr int side = 46340;  // the largest square
  constexpr int rows = 300;
  constexpr int skipped = (side - rows) * side;
  const Images last_rows(rows, side, noise(50));
  const Array tail(std::vector<std::uint8_t>(last_rows.pixels.begin(), last_rows.pixels.end()));
  const Array image = Array::zeros(uint8, {side, side});
  const auto end_of = [](const View& whole) {
    return whole.reshape({whole.size()}).slice(skipped, whole.size() - skipped);
  };
  end_of(image).copy_from(tail);
  const auto label_in_place = [&](const View& /*rows*/, const View& labels, const View& sizes) {
    const Array all_labels(int32, {side, side});
    const Array all_sizes(int32, {side, side});
    kernels::connected_components(image, all_labels, all_sizes);
    std::vector<int> found = end_of(all_labels).to_vector<int>();
    for (int& label : found) label -= label != 0 ? skipped : 0;
    labels.reshape({labels.size()}).copy_from(View(found));
    sizes.reshape({sizes.size()}).copy_from(end_of(all_sizes));
  };
  EXPECT_TRUE(labels_as_flood_fill(label_in_place, last_rows));
}

TEST(Components, ImagesOfABatchDoNotJoin) {
  EXPECT_TRUE(is_exact({9, 33, {noise(90), noise(100), noise(100), noise(91)}}));
  for (const auto& [height, width] : {std::pair{141, 269}, {128, 256}}) {
    tune(height, width);
    EXPECT_TRUE(is_exact({height, width, {noise(100), noise(100), noise(90)}}));
  }
}

TEST(Components, AThousandRandomImages) {
  int count = 0;
  for (const Images& images : random_batches(emulated())) {
    tune(images.height, images.width);
    EXPECT_TRUE(is_exact(images));
    count += images.batch;
  }
  EXPECT_EQ(count, 1000);
}

TEST(Components, TakesBooleansAndAnyInteger) {
  // Wide values differ only in their high bits.
  expect_type<bool>({141, 269, noise(50)}, [](int value) { return value != 0; });
  const Images images(141, 269, noise(90, 3));
  expect_type<std::int16_t>(images, [](int value) { return static_cast<std::int16_t>(value * -256); });
  expect_type<std::int64_t>(images, [](int value) { return std::int64_t{value} << 40; });
  expect_type<std::int8_t>(images, [](int value) { return static_cast<std::int8_t>(value * 64); });
  expect_type<std::uint16_t>(images, [](int value) { return static_cast<std::uint16_t>(value << 14); });
  expect_type<std::int32_t>(images, [](int value) { return value * -65536; });
  expect_type<std::uint32_t>(images, [](int value) { return static_cast<std::uint32_t>(value) << 30; });
  expect_type<std::uint64_t>(images, [](int value) { return static_cast<std::uint64_t>(value) << 62; });
}

TEST(Components, TakesWideTypesInAlignedRowsAndAtUnalignedAddresses) {
  const Images images(130, 272, noise(90, 3));
  const auto expect_either_way = [&]<class T>(T unit) {
    tune(images.height, images.width, dtype_of<T>);
    for (const int first : {0, 1}) {
      std::vector<T> pixels(first, unit);
      for (const int value : images.pixels) pixels.push_back(static_cast<T>(value * unit));
      const Array memory(pixels);
      EXPECT_TRUE(is_exact(images, memory.slice(first, memory.size() - first))) << sizeof(T) << " bytes from " << first;
    }
  };
  expect_either_way(std::int16_t{1 << 8});
  expect_either_way(std::int32_t{1 << 24});
  expect_either_way(std::int64_t{1} << 56);
}

TEST(Components, EmptyImagesLaunchNothing) {
  const Array nothing(int32, {0});
  EXPECT_NO_THROW(kernels::connected_components(Array(uint8, {4, 1, 0, 5}), nothing, nothing));
}

TEST(Components, RefusesUnsuitableArrays) {
  const Array image(uint8, {4, 4});
  const Array labels(int32, {4, 4});
  const Array sizes(int32, {4, 4});
  const auto refuses = [&](const View& input, const View& second_output, Words words) {
    return fails_with([&] { kernels::connected_components(input, labels, second_output); }, words);
  };
  EXPECT_TRUE(refuses(image.reshape({16}), sizes, {"[H, W]", "uint8[16]"}));
  EXPECT_TRUE(refuses(image.reshape({1, 2, 2, 4}), sizes, {"[B, 1, H, W]"}));
  EXPECT_TRUE(refuses(Array(float32, {4, 4}), sizes, {"integers", "fp32"}));
  EXPECT_TRUE(refuses(View(nullptr, uint8, {1 << 16, 1 << 15}, image.device()), sizes, {"2^31"}));
  EXPECT_TRUE(refuses(image, sizes.slice(0, 15), {"every pixel", "int32[15]"}));
  EXPECT_TRUE(refuses(image, labels, {"overlap"}));
}

}  // namespace
}  // namespace tegula::test

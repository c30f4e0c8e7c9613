#include <gtest/gtest.h>
#include <tegula/tegula.h>

#include <functional>
#include <random>

#include "tests/support/backend.h"
#include "tests/support/errors.h"

namespace tegula::test {
namespace {

struct Images {
  Images(int batch_size, int rows, int columns, const std::function<std::int64_t(int y, int x)>& pixel)
      : batch(batch_size), height(rows), width(columns) {
    for (int i = 0; i < batch * height * width; ++i) pixels.push_back(pixel(i / width % height, i % width));
  }

  int batch, height, width;
  std::vector<std::int64_t> pixels;
};

struct Labelling {
  std::vector<int> labels, sizes;
};

Labelling flood_fill(const Images& images) {
  const int count = static_cast<int>(images.pixels.size());
  Labelling result{std::vector<int>(count), std::vector<int>(count)};
  for (int start = 0; start < count; ++start) {
    if (images.pixels[start] == 0 || result.labels[start] != 0) continue;
    std::vector<int> found = {start};
    result.labels[start] = start + 1;
    for (std::size_t next = 0; next < found.size(); ++next) {
      const int at = found[next];
      for (int step = 0; step < 9; ++step) {
        const int y = at / images.width % images.height + step / 3 - 1;
        const int x = at % images.width + step % 3 - 1;
        if (y < 0 || y >= images.height || x < 0 || x >= images.width) continue;
        const int other = at + (step / 3 - 1) * images.width + step % 3 - 1;
        if (images.pixels[other] != images.pixels[start] || result.labels[other] != 0) continue;
        result.labels[other] = start + 1;
        found.push_back(other);
      }
    }
    for (const int at : found) result.sizes[at] = static_cast<int>(found.size());
  }
  return result;
}

template <class T = std::uint8_t>
void expect_flood_fill(const Images& images) {
  const Array input(std::vector<T>(images.pixels.begin(), images.pixels.end()));
  const Array labels(std::vector<int>(images.pixels.size(), -7));
  const Array sizes(std::vector<int>(images.pixels.size(), -7));
  kernels::connected_components(input.reshape({images.batch, images.height, images.width}), labels, sizes);
  const Labelling expected = flood_fill(images);
  EXPECT_TRUE(labels.to_vector<int>() == expected.labels) << images.height << " x " << images.width;
  EXPECT_TRUE(sizes.to_vector<int>() == expected.sizes) << images.height << " x " << images.width;
}

/// The emulator runs every thread of every config several times, so it gets small images.
int side() { return backend() == Backend::emulator ? 40 : 512; }

std::function<std::int64_t(int, int)> noise(int percent, int values = 1) {
  return [=, random = std::mt19937(percent)](int, int) mutable {
    return static_cast<int>(random() % 100) < percent ? 1 + random() % values : 0;
  };
}

/// One line that winds from the edge to the middle.
Images spiral(int length) {
  return {1, length, length, [=](int y, int x) {
            const int ring = std::min({x, y, length - 1 - x, length - 1 - y});
            const bool gap = x == ring && y == ring + 1;
            return (ring % 2 == 0) != gap;
          }};
}

TEST(Components, LabelIsOnePlusTheLeastIndexAndSizeIsTheCount) {
  const Array image(std::vector<std::uint8_t>{0, 5, 0, 3, 5, 0, 0, 3, 3, 0, 5, 3});
  const Array labels(int32, {3, 4});
  const Array sizes(int32, {3, 4});
  kernels::connected_components(image.reshape({3, 4}), labels, sizes);
  EXPECT_EQ(labels.to_vector<int>(), (std::vector{0, 2, 0, 4, 2, 0, 0, 4, 9, 0, 11, 4}));
  EXPECT_EQ(sizes.to_vector<int>(), (std::vector{0, 2, 0, 3, 2, 0, 0, 3, 1, 0, 1, 3}));
}

TEST(Components, SpiralIsOneComponent) {
  const Images image = spiral(side());
  const std::vector<int> labels = flood_fill(image).labels;
  ASSERT_EQ(*std::max_element(labels.begin(), labels.end()), 1);
  expect_flood_fill(image);
}

TEST(Components, ChequerboardJoinsAtCorners) {
  expect_flood_fill({1, side(), side(), [](int y, int x) { return (x + y) % 2; }});
  expect_flood_fill({1, side(), side(), [](int y, int x) { return 1 + (x + y) % 2; }});
}

TEST(Components, AllOnesAndAllZeros) {
  expect_flood_fill({1, side(), side(), [](int, int) { return 1; }});
  expect_flood_fill({1, side(), side(), [](int, int) { return 0; }});
}

TEST(Components, Noise) {
  for (const int percent : {40, 50, 60}) expect_flood_fill({1, side(), side(), noise(percent)});
}

TEST(Components, TouchingRegionsOfDifferentValueStayApart) {
  expect_flood_fill({1, side(), side(), noise(95, 3)});
  expect_flood_fill({1, side(), side(), [](int y, int x) { return 1 + (y / 5 + 2 * (x / 7)) % 5; }});
}

TEST(Components, OneRowOneColumnAndOddSides) {
  for (const auto& [height, width] : {std::pair{1, 1}, {1, 301}, {67, 1}, {9, 33}, {17, 31}}) {
    expect_flood_fill({1, height, width, noise(70)});
  }
}

TEST(Components, ImagesOfABatchDoNotJoin) { expect_flood_fill({3, 9, 33, noise(90)}); }

TEST(Components, TakesBooleansAndAnyInteger) {
  expect_flood_fill<bool>({1, 9, 33, noise(50)});
  const auto value = noise(90, 3);
  expect_flood_fill<std::int16_t>({1, 9, 33, [&](int y, int x) { return value(y, x) * -256; }});
  expect_flood_fill<std::int64_t>({1, 9, 33, [&](int y, int x) { return value(y, x) << 40; }});
}

TEST(Components, LargeImages) {
  if (backend() == Backend::emulator) GTEST_SKIP() << "too slow to emulate";
  expect_flood_fill({1, 2048, 2048, noise(45)});
  expect_flood_fill(spiral(2048));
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

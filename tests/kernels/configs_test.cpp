// The tuner may choose any config on some GPU, so each must be exact, and not only the one that wins here.
#include "kernels/configs.h"

#include <gtest/gtest.h>
#include <tegula/tegula.h>

#include "tests/kernels/bytes.h"
#include "tests/kernels/flood_fill.h"
#include "tests/support/backend.h"

namespace tegula::test {
namespace {

class WithConfig : public testing::TestWithParam<Config> {
  const testing::ScopedTrace trace_{__FILE__, __LINE__, to_string(GetParam())};
};

class HistogramConfig : public WithConfig {
 protected:
  static Counter with(const View& workspace) {
    return [=](const View& bytes, const View& counts) {
      kernels::histogram(bytes, counts, {.workspace = workspace}, GetParam());
    };
  }

  const Array workspace_ = Array::zeros(uint8, {static_cast<std::int64_t>(kernels::histogram_workspace_bytes({}))});
};

INSTANTIATE_TEST_SUITE_P(, HistogramConfig, testing::ValuesIn(kernels::histogram_configs()));

TEST_P(HistogramConfig, CountsAnyLengthAtAnyAlignment) {
  const Bytes bytes = random_bytes(70'100);
  for (int first = 0; first <= 17; ++first) {
    for (const int count : {0, 1, 17, 8191, 16384 + first, 32768, 70'001}) {
      ASSERT_TRUE(counts_as_host(with(first % 2 == 0 ? Array() : workspace_), bytes, first, count));
    }
  }
}

TEST_P(HistogramConfig, CountsSkewedDataInManyBlocksForEachProgram) {
  const int count = backend() == Backend::gpu ? 20'000'003 : 500'009;
  for (const auto& [name, bytes] : hard_bytes(count + 32)) {
    EXPECT_TRUE(counts_as_host(with(workspace_), bytes, 9, count)) << name;
  }
}

class ComponentsConfig : public WithConfig {
 protected:
  static void label(const View& images, const View& labels, const View& sizes) {
    kernels::connected_components(images, labels, sizes, {}, GetParam());
  }

  /// In one batch, so that images which must not join follow one another.
  static void expect_hard_patterns(int height, int width, Offsets offsets = {}) {
    std::vector<Pattern> patterns;
    for (const NamedPattern& each : hard_patterns(height, width)) patterns.push_back(each.pattern);
    EXPECT_TRUE(labels_as_flood_fill(label, {height, width, patterns}, offsets));
  }

  /// The values differ only in their high bits.
  template <class T>
  static void expect_type(const Images& images, T unit) {
    std::vector<T> pixels;
    pixels.reserve(images.pixels.size());
    for (const int value : images.pixels) pixels.push_back(static_cast<T>(value * unit));
    EXPECT_TRUE(labels_as_flood_fill(label, images, Array(pixels))) << to_string(dtype_of<T>);
  }
};

INSTANTIATE_TEST_SUITE_P(, ComponentsConfig, testing::ValuesIn(kernels::components_configs()));

TEST_P(ComponentsConfig, HardPatternsAcrossSeams) {
  expect_hard_patterns(141, 269);
  expect_hard_patterns(130, 288);
  expect_hard_patterns(1, 601);
  expect_hard_patterns(301, 1);
}

TEST_P(ComponentsConfig, UnalignedAddressesAndWholeTiles) {
  EXPECT_TRUE(labels_as_flood_fill(label, {130, 288, noise(60, 2)}, {.images = 3, .labels = 1, .sizes = 2}));
  EXPECT_TRUE(labels_as_flood_fill(label, {128, 256, {noise(100), noise(100), noise(50)}}));
}

TEST_P(ComponentsConfig, EveryWidthOfPixel) {
  expect_type({130, 288, noise(50)}, true);
  const Images images(130, 288, noise(90, 3));
  expect_type(images, std::int16_t{1 << 8});
  expect_type(images, std::int32_t{1 << 24});
  expect_type(images, std::int64_t{1} << 56);
}

TEST_P(ComponentsConfig, AThousandRandomImages) {
  if (emulated()) GTEST_SKIP() << "too slow to emulate for every config";
  for (const Images& images : random_batches(backend() != Backend::gpu)) {
    EXPECT_TRUE(labels_as_flood_fill(label, images));
  }
}

TEST_P(ComponentsConfig, LargeImages) {
  if (emulated()) GTEST_SKIP() << "too slow to emulate";
  if (backend() == Backend::gpu) expect_hard_patterns(2048, 2048);
  EXPECT_TRUE(labels_as_flood_fill(label, mixed_image(2048)));
}

}  // namespace
}  // namespace tegula::test

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

#include "codegen/layout/swizzle.h"

namespace tegula::codegen {
namespace {

TEST(LinearMap, ComposesAndInverts) {
  const LinearMap gray = {0b001, 0b011, 0b110};
  for (std::uint32_t x = 0; x < 8; ++x) EXPECT_EQ(image_of(gray, x), x ^ x >> 1);
  EXPECT_EQ(invert(gray, 3), (LinearMap{0b001, 0b011, 0b111}));
  EXPECT_EQ(compose(gray, invert(gray, 3)), identity(3));
  EXPECT_EQ(preimage_of({0b11, 0, 0b11}, 0b11), 0b001U);
  EXPECT_EQ(preimage_of({0b11, 0, 0b11}, 0b01), std::nullopt);
}

TEST(Layout, BlockedGivesEachThreadAVectorAndThenRepeats) {
  const Layout layout = Layout::blocked(identity(10), 2, 7);
  EXPECT_EQ(image_of(layout.threads, 5), 20U);
  EXPECT_EQ(image_of(layout.registers, 3), 3U);
  EXPECT_EQ(image_of(layout.registers, 4), 512U);
  EXPECT_EQ(layout.replicated(), 0U);
  EXPECT_EQ(Layout::blocked(identity(4), 0, 7).replicated(), 0b1110000U);
}

TEST(Layout, ReducingAnAxisReplicatesOverTheThreadsThatHeldIt) {
  const Layout rows = Layout::blocked(identity(10), 2, 7).through(without_axis({float32, {64, 16}}, 1));
  EXPECT_EQ(rows.registers, LinearMap{32});
  EXPECT_EQ(rows.threads, (LinearMap{0, 0, 1, 2, 4, 8, 16}));
}

/// The most distinct words that the lanes served together ask of one bank.
std::size_t conflicts(const Staging& staging, const Layout& layout, int itemsize, std::size_t vector_bits) {
  const int bytes = itemsize << vector_bits;
  std::map<std::uint32_t, std::set<std::uint32_t>> banks;
  std::size_t worst = 0;
  for (int lane = 0; lane < 128 / std::max(bytes, 4); ++lane) {
    const std::uint32_t word = image_of(staging.places, image_of(layout.threads, lane)) * itemsize / 4;
    banks[word % 32].insert(word);
    worst = std::max(worst, banks[word % 32].size());
  }
  return worst;
}

TEST(Staging, HoldsEachElementOnceAndKeepsVectorsTogetherAndLoadsApart) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    const int bits = 1 + round % 13;
    const int itemsize = 1 << round % 4;
    const auto any_layout = [&] {
      LinearMap order = identity(bits);
      std::shuffle(order.begin(), order.end(), random);
      return Layout::blocked(order, static_cast<int>(random() % 3), 7);
    };
    const Layout from = any_layout();
    const Layout to = any_layout();
    const Staging staging = plan_staging(from, to, itemsize);
    EXPECT_EQ(compose(staging.places, invert(staging.places, bits)), identity(bits));
    EXPECT_EQ(compose(staging.places, staging.load_vector), identity(static_cast<int>(staging.load_vector.size())));
    EXPECT_EQ(conflicts(staging, to, itemsize, staging.load_vector.size()), 1U) << round;
  }
}

TEST(Staging, SwizzlesATranspose) {
  const Layout by_rows = Layout::blocked(identity(12), 2, 7);
  const Layout by_columns = by_rows.through({64, 128, 256, 512, 1024, 2048, 1, 2, 4, 8, 16, 32});
  const Staging staging = plan_staging(by_rows, by_columns, 4);
  EXPECT_EQ(staging.load_vector.size(), 2U);
  EXPECT_LE(conflicts(staging, by_rows, 4, staging.store_vector.size()), 2U);  // 16 without a swizzle
}

}  // namespace
}  // namespace tegula::codegen

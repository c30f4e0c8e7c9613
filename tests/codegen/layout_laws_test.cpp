// Laws of the layout algebra, on random maps and layouts. Each is checked by listing what the threads hold.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

#include "codegen/layout/swizzle.h"
#include "codegen/layout/tile.h"
#include "tests/support/seeds.h"

namespace tegula::codegen {
namespace {

using Elements = std::multiset<std::uint32_t>;

/// The images of 0, 1, 2 and so on.
std::vector<std::uint32_t> table_of(const LinearMap& map) {
  std::vector<std::uint32_t> table{0};
  for (const std::uint32_t image : map) {
    for (std::size_t i = 0, size = table.size(); i < size; ++i) table.push_back(table[i] ^ image);
  }
  return table;
}

std::vector<Elements> held_by_threads(const Layout& layout) {
  std::vector<Elements> held;
  const std::vector<std::uint32_t> registers = table_of(layout.registers);
  for (const std::uint32_t first : table_of(layout.threads)) {
    held.emplace_back();
    for (const std::uint32_t step : registers) held.back().insert(first ^ step);
  }
  return held;
}

Elements all_of(int bits) {
  const std::vector<std::uint32_t> table = table_of(identity(bits));
  return {table.begin(), table.end()};
}

/// Whether each element of a block has just one owner.
bool shares_out(const Layout& layout, int bits) {
  Elements owned;
  std::uint32_t thread = 0;
  for (const Elements& held : held_by_threads(layout)) {
    if ((thread++ & layout.replicated()) == 0) owned.insert(held.begin(), held.end());
  }
  return owned == all_of(bits);
}

class LayoutLaws : public testing::Test {
 protected:
  /// Runs the check for each seed, with a new size of block and of program.
  template <class Check>
  void for_each_seed(const Check& check) {
    for (const int seed : test::random_kernel_seeds(150)) {
      SCOPED_TRACE(seed);
      dice_.seed(seed);
      bits = below(11);
      thread_bits_ = lane_bits + below(3);
      check();
    }
  }

  int below(std::size_t bound) { return static_cast<int>(dice_() % bound); }

  LinearMap any_map(int from, int to) {
    LinearMap map(from);
    for (std::uint32_t& image : map) image = below(1 << to);
    return map;
  }

  LinearMap any_order() {
    LinearMap order = identity(bits);
    std::shuffle(order.begin(), order.end(), dice_);
    return order;
  }

  LinearMap some_bits() {
    LinearMap some = any_order();
    some.resize(below(bits + 1));
    return some;
  }

  /// Any of its threads may hold copies.
  Layout any_layout() {
    Layout layout{{}, LinearMap(thread_bits_)};
    for (const std::uint32_t bit : any_order()) {
      std::uint32_t& thread = layout.threads[below(thread_bits_)];
      (thread == 0 ? thread : layout.registers.emplace_back()) = bit;
    }
    return layout;
  }

  int bits = 0;

 private:
  std::mt19937 dice_;
  int thread_bits_ = 0;
};

TEST_F(LayoutLaws, ComposingMapsAppliesOneAfterTheOther) {
  for_each_seed([&] {
    const LinearMap inner = any_map(bits, 6), outer = any_map(6, 9);
    std::vector<std::uint32_t> expected = table_of(inner);
    for (std::uint32_t& y : expected) y = table_of(outer)[y];
    EXPECT_EQ(table_of(compose(outer, inner)), expected);
  });
}

TEST_F(LayoutLaws, APreimageIsFoundJustWhereThereIsOne) {
  for_each_seed([&] {
    const LinearMap map = any_map(bits, 7);
    const std::vector<std::uint32_t> table = table_of(map);
    for (const std::uint32_t y : all_of(7)) {
      const std::optional<std::uint32_t> x = preimage_of(map, y);
      EXPECT_TRUE(x ? table.at(*x) == y : std::ranges::count(table, y) == 0) << y;
    }
  });
}

TEST_F(LayoutLaws, AMapThatLosesNothingIsUndoneByItsInverse) {
  for_each_seed([&] {
    LinearMap map = any_order();
    for (int i = 1; i < bits; ++i) map[i] ^= map[below(i)];
    EXPECT_EQ(compose(invert(map, bits), map), identity(bits));
    EXPECT_EQ(compose(map, invert(map, bits)), identity(bits));
  });
}

TEST_F(LayoutLaws, EveryWayOfMakingOneGivesEachElementOneOwner) {
  for_each_seed([&] {
    const Layout layout = any_layout();
    EXPECT_TRUE(shares_out(Layout::blocked(any_order(), bits % 4, layout.thread_bits()), bits));
    EXPECT_TRUE(shares_out(layout.through(any_order()), bits));
    EXPECT_TRUE(shares_out(layout.with(1U << bits), bits + 1));
    EXPECT_TRUE(shares_out(layout.without_copies(), bits));
    for (const bool use_lanes : {false, true}) {
      const LinearMap gone = some_bits();
      const Layout moved = layout.out_of_warps(gone, use_lanes);
      EXPECT_TRUE(shares_out(moved, bits));
      EXPECT_EQ(reach(moved.warps()) & reach(gone), 0U);
    }
  });
}

TEST_F(LayoutLaws, ReorderingRegistersMovesNothingBetweenThreads) {
  for_each_seed([&] {
    const Layout layout = any_layout();
    LinearMap first = some_bits();
    first.resize(layout.held_in_registers(first).size());
    const Layout reordered = layout.leading_with(first);
    EXPECT_EQ(held_by_threads(reordered), held_by_threads(layout));
    EXPECT_TRUE(std::equal(first.begin(), first.end(), reordered.registers.begin()));
  });
}

TEST_F(LayoutLaws, AThreadHoldsTheResultsThatItsElementsAreReducedInto) {
  for_each_seed([&] {
    const int inner = below(bits + 1), along = below(bits - inner + 1);
    const ir::Type type{float32, {1 << (bits - inner - along), 1 << along, 1 << inner}};
    const Layout layout = any_layout();
    std::vector<Elements> expected;
    for (const Elements& held : held_by_threads(layout)) {
      std::set<std::uint32_t> results;
      for (const std::uint32_t i : held) results.insert(i >> (inner + along) << inner | i % (1 << inner));
      expected.emplace_back(results.begin(), results.end());
    }
    EXPECT_EQ(held_by_threads(layout.through(without_axis(type, 1))), expected);
    EXPECT_TRUE(shares_out(layout.scattered(axis_bits(type, 1)).through(without_axis(type, 1)), bits - along));
  });
}

TEST_F(LayoutLaws, SharedMemoryHoldsEachElementOnceAndEachVectorInOnePiece) {
  const auto expect_placed = [&](const LinearMap& places, const LinearMap& vector) {
    const std::vector<std::uint32_t> table = table_of(places);
    EXPECT_EQ(Elements(table.begin(), table.end()), all_of(bits));
    for (const std::uint32_t i : all_of(bits)) {
      for (std::size_t k = 0; k < vector.size(); ++k) ASSERT_EQ(table[i] >> k & 1, i & vector[k] ? 1U : 0U);
    }
  };
  for_each_seed([&] {
    const int itemsize = 1 << below(4);
    const Layout from = any_layout(), to = any_layout();
    const Staging staging = plan_staging(from, to, itemsize);
    expect_placed(staging.places, staging.load_vector);
    EXPECT_EQ(from.held_in_registers(staging.store_vector).size(), staging.store_vector.size());
    EXPECT_EQ(to.held_in_registers(staging.load_vector).size(), staging.load_vector.size());

    const LinearMap order = any_order();
    const std::size_t split = below(bits + 1);
    const ir::ArrayRef<std::uint32_t> sides = order;
    const Tile tile = Tile::of(bits, sides.take_front(split), sides.drop_front(split), itemsize);
    expect_placed(tile.swizzled(), tile.vector());
    EXPECT_TRUE(shares_out(tile.best_layout(from.thread_bits()), bits));
  });
}

}  // namespace
}  // namespace tegula::codegen

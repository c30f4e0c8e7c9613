// With warps that only copy, a loop gives what the plain loop gives, and reads nothing that it would not.
#include "tests/dsl/tile_stacks.h"
#include "tests/support/backend.h"

namespace tegula::test {
namespace {

/// The parameter is the number of copy warps.
class Copiers : public TileStacks, public testing::WithParamInterface<int> {
 protected:
  /// Also checks that the kernel did have copiers.
  static void run(RunOptions options, const Body& body) {
    options.copy_warps = GetParam();
    test::run(options, body);
    if (!has_copiers()) return;
    EXPECT_EQ(emulator().counters().last_launch.threads, 32 * (options.warps + GetParam()));
  }

  static bool has_copiers() { return emulated() && allowed_instructions() == Instructions::wgmma; }
};

INSTANTIATE_TEST_SUITE_P(, Copiers, testing::Values(4, 8));

TEST_P(Copiers, ALoopMayBeShorterThanItsStages) {
  for (const int stages : {2, 3}) {
    run({.grid = 5, .stages = stages}, [&] {
      const auto product_at = tile_product();
      Tensor sums = no_sums();
      for (auto i : tl::range(for_each_program({tiles, 6, 5, 0, 9}), tiles)) sums += product_at(i);
      expect_of_programs(sums, {sum_of({}), sum_of({6}), sum_of({5, 6}), sum_of({0, 1, 2, 3, 4, 5, 6}), sum_of({})});
    });
  }
  if (!has_copiers()) return;
  EXPECT_EQ(emulator().counters().boxes, 2 * 2 * (1 + 2 + 7));
  EXPECT_EQ(emulator().counters().async_copies, 0);
}

TEST_P(Copiers, RunOnThroughOuterLoopsBranchesAndLaterLoops) {
  run({.grid = 3, .warps = 8}, [&] {
    const auto product_at = tile_product();
    const Tensor length = for_each_program({0, 2, 3});
    Tensor sums = no_sums();
    for (auto outer : tl::range(length)) {
      TL_IF (outer != 1) {
        for (auto i : tl::range(outer, outer + 2)) sums += product_at(i);
      }
    }
    for (auto i : tl::range(5, tiles)) sums += product_at(i);
    expect_of_programs(sums, {sum_of({5, 6}), sum_of({0, 1, 5, 6}), sum_of({0, 1, 2, 3, 5, 6})});
  });
}

TEST_P(Copiers, EndWhereTheProgramReturns) {
  run({.grid = 2}, [&] {
    const auto product_at = tile_product();
    const Tensor out = memory(filled(float32, {rows, columns}, 0), sum_of({0, 1, 2, 3}));
    Tensor sums = no_sums();
    for (auto i : tl::range(2)) sums += product_at(i);
    TL_IF (tl::sum(tl::arange(0, 256) * tl::program_id(0)) > 0) tl::return_();
    for (auto i : tl::range(2, 4)) sums += product_at(i);
    tl::store(out + offsets({rows, columns}), sums);
  });
}

TEST_P(Copiers, AreToldWhatAnAtomicGave) {
  run({.grid = 2}, [&] {
    const auto product_at = tile_product();
    const Tensor queue = memory({int32, {0}}, {int32, {3 + 2}});
    const Tensor out = output(stacked({sum_of({0, 1}), sum_of({2, 3}), sum_of({4, 5})})) + offsets({rows, columns});
    Tensor job = tl::atomic_add(queue, 1);
    TL_WHILE (job < 3) {
      Tensor sums = no_sums();
      for (auto i : tl::range(2)) sums += product_at(2 * job + i);
      tl::store(out + job * sums_size, sums);
      job = tl::atomic_add(queue, 1);
    }
  });
}

TEST_P(Copiers, WaitForWhatTheProgramWrites) {
  run({}, [&] {
    const Tensor list = memory({int32, {9, 9, 9, 9}}, {int32, {6, 4, 2, 0}});
    const Tensor bs = memory(filled(float16, b.shape, 0), b), as = input(a), originals = input(b);
    for (auto i : tl::range(tiles)) {
      const Tensor at = i * b_size + tl::arange(0, b_size);
      tl::store(bs + at, tl::load(originals + at));
    }
    tl::store(list + tl::arange(0, 4), 6 - 2 * tl::arange(0, 4));
    const auto product_at = product_of(as, bs);
    Tensor sums = no_sums();
    for (auto i : tl::range(4)) sums += product_at(tl::load(list + i));
    expect(sums, sum_of({0, 2, 4, 6}));
  });
}

TEST_P(Copiers, LetTheLastDotOfAChainRunOn) {
  const Block v = small(float16, {tiles, columns, columns}, 3);
  Block expected = filled(float32, {rows, columns}, 0);
  for (int i = 0; i < 5; ++i)
    expected = expected + expected + product(as(float16, product(layer(a, 0), layer(b, i))), layer(v, i));
  run({}, [&] {
    const Tensor q = given(layer(a, 0)), keys = input(b) + offsets({depth, columns});
    const Tensor values = input(v) + offsets({columns, columns});
    Tensor sums = no_sums();
    for (auto i : tl::range(5)) {
      const Tensor scores = tl::dot(q, tl::load(keys + i * b_size));
      sums = tl::dot(scores.to(float16), tl::load(values + i * columns * columns), 2 * sums);
    }
    const Tensor any = tl::reduce_or(sums != 0);
    expect(tl::where(any, sums + 0.0, 1.0), each(float32, expected, expected, [](Value x, Value) { return x + 0.0; }));
  });
}

TEST_P(Copiers, GatherRowsAndFillWithOtherThanZero) {
  std::vector<Value> order(rows);
  Block gathered = layer(a, 0);
  for (int row = 0; row < rows; ++row) {
    const int source = row * 37 % (tiles * rows);
    order[row] = source;
    for (int k = 0; k < depth; ++k) gathered.values[row * depth + k] = k < 16 ? a[source * depth + k] : 1;
  }
  run({}, [&] {
    const Tensor k = tl::arange(0, depth), a_at = input(a) + given({int32, order})(tl::all, tl::none) * depth + k;
    const Tensor b_at = input(b) + offsets({depth, columns});
    Tensor sums = no_sums();
    for (auto i : tl::range(2)) sums += tl::dot(tl::load(a_at, k < 16 + i / 2 * 16, 1.0), tl::load(b_at + i * b_size));
    expect(sums, product(gathered, layer(b, 0)) + product(gathered, layer(b, 1)));
  });
}

TEST(CopyWarps, AreNoneFourOrEight) {
  EXPECT_TRUE(fails_with([] { run({.copy_warps = 2}, [] {
                                expect(given({int32, {1}}), {int32, {1}});
                              }); },
                         {"num_copy_warps is 2, but must be 0, 4, 8 or None"}));
}

}  // namespace
}  // namespace tegula::test

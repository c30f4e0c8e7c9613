// A loop whose loads run ahead of its dots gives what the plain loop gives, and reads nothing that it would not.
#include <numeric>

#include "tests/dsl/tile_stacks.h"
#include "tests/support/backend.h"

namespace tegula::test {
namespace {

/// The numbers from `first` on, up to but not including `last`.
std::vector<int> steps(int first, int last) {
  std::vector<int> all(last - first);
  std::iota(all.begin(), all.end(), first);
  return all;
}

class Pipelining : public TileStacks {
 protected:
  Tensor first_a() const { return input(a) + offsets({rows, depth}); }
  Tensor first_b() const { return input(b) + offsets({depth, columns}); }

  static void expect_loads_ran_ahead() {
    if (backend() != Backend::emulator || allowed_instructions() == Instructions::fma) return;
    EXPECT_GT(emulator().counters().async_copies, 0);
  }
};

TEST_F(Pipelining, ALoopMayBeShorterThanItsStages) {
  for (int stages = 1; stages <= 5; ++stages) {
    SCOPED_TRACE(std::to_string(stages) + " stages");
    run({.grid = 5, .stages = stages}, [&] {
      const auto product_at = tile_product();
      Tensor sums = no_sums();
      for (auto i : tl::range(for_each_program({tiles, 6, 5, 0, 9}), tiles)) sums += product_at(i);
      expect_of_programs(sums, {sum_of({}), sum_of({6}), sum_of({5, 6}), sum_of(steps(0, tiles)), sum_of({})});
    });
  }
  expect_loads_ran_ahead();
}

TEST_F(Pipelining, ALoopMayLieInAnArmThatIsNeverTaken) {
  // The code after this remainder is copied for the case that its signs are positive, which they are known not to be.
  run([&] {
    const Block ruler = generate(int16, {2048}, [](int i) { return i; });
    const Tensor read = tl::load(input(ruler) + 16 + (tl::arange(0, 2048) - 32) % 16);
    const auto product_at = tile_product();
    Tensor sums = no_sums();
    for (auto i : tl::range(for_each_program({tiles}))) sums += product_at(i);
    expect(sums, sum_of(steps(0, tiles)));
    expect(read, generate(int16, {2048}, [](int i) { return 16 + (i - 32) % 16; }));
  });
}

TEST_F(Pipelining, ALoopChoosesItsOwnStagesAndMayStepBackwards) {
  run({.grid = 3, .stages = 1}, [&] {
    const auto product_at = tile_product();
    Tensor sums = no_sums();
    for (auto i : tl::range(6, -1, for_each_program({-1, -4, 2}), {.num_stages = 4})) sums += product_at(i);
    expect_of_programs(sums, {sum_of(steps(0, tiles)), sum_of({6, 2}), sum_of({})});
  });
  expect_loads_ran_ahead();
}

TEST_F(Pipelining, AnAddressMayComeFromALoadedIndexOrLoadedRows) {
  const Block picks = random_block(int32, {4, rows}, 0, tiles * rows - 1);
  const Block gathered =
      generate(float16, {4, rows, depth}, [&](int i) { return a[int(picks[i / depth]) * depth + i % depth]; });
  const Block chosen = stacked({layer(b, 5), layer(b, 0), layer(b, 6), layer(b, 5)});
  run([&] {
    const Tensor a_at = input(a) + tl::arange(0, depth), b_at = first_b();
    const Tensor picks_at = input(picks) + tl::arange(0, rows), choices = input({int32, {5, 0, 6, 5}});
    Tensor sums = no_sums();
    for (auto i : tl::range(for_each_program({4}))) {
      const Tensor x = tl::load(a_at + tl::load(picks_at + i * rows)(tl::all, tl::none) * depth);
      sums = tl::dot(x, tl::load(b_at + tl::load(choices + i) * b_size), sums);
    }
    expect(sums, folded(product(gathered, chosen), 0, std::plus()));
  });
  expect_loads_ran_ahead();
}

TEST_F(Pipelining, MaskedElementsHoldOtherWhateverItIs) {
  // A length that is known to be a multiple of 16 lets whole vectors be masked.
  for (const int unit : {16, 1}) {
    const int length = unit == 16 ? 80 : 77;
    const Block x =
        generate(float16, {4, rows, depth}, [&](int i) { return i / a_size * depth + i % depth < length ? a[i] : 3; });
    const Block y =
        generate(float16, {4, depth, columns}, [&](int i) { return i / columns < length ? b[i] : i % b_size % 5; });
    run([&] {
      const Tensor a_at = first_a(), b_at = first_b(), k = tl::arange(0, depth);
      const Tensor end = for_each_program({Value(length) / unit}) * unit;
      Tensor sums = no_sums();
      for (auto i : tl::range(for_each_program({4}))) {
        const Tensor inside = i * depth + k < end;
        sums += tl::dot(tl::load(a_at + i * a_size, inside(tl::none, tl::all), 3.0),
                        tl::load(b_at + i * b_size, inside(tl::all, tl::none), offsets({depth, columns}) % 5));
      }
      expect(sums, folded(product(x, y), 0, std::plus()));
    });
  }
}

TEST_F(Pipelining, ALoadSeesWhatAnEarlierIterationStored) {
  std::vector<Block> states{layer(a, 0)};
  for (int i = 0; i + 1 < tiles; ++i) {
    states.push_back(each(float16, product(states.back(), layer(b, i)), [](Value p) { return int(p) & 3; }));
  }
  run([&] {
    const Tensor state_at = memory(a, stacked(states)) + offsets({rows, depth}), b_at = first_b();
    for (auto i : tl::range(for_each_program({tiles - 1}))) {
      const Tensor next = tl::dot(tl::load(state_at + i * a_size), tl::load(b_at + i * b_size));
      tl::store(state_at + (i + 1) * a_size, next.to(int32) & 3);
    }
  });
}

TEST_F(Pipelining, AProgramMayReturnBeforeOrInsideTheLoop) {
  run({.grid = 3}, [&] {
    const auto product_at = tile_product();
    const Block untouched = filled(float32, {rows, columns}, 9);
    const Tensor out = memory(stacked({untouched, untouched, untouched}),
                              stacked({untouched, sum_of({0, 1}), sum_of(steps(0, tiles))})) +
                       tl::program_id(0) * sums_size + offsets({rows, columns});
    const Tensor last = for_each_program({-1, 1, 99});
    TL_IF (last < 0) {
      tl::return_();
    }
    Tensor sums = no_sums();
    for (auto i : tl::range(tiles)) {
      sums += product_at(i);
      TL_IF (i == last) {
        tl::store(out, sums);
        tl::return_();
      }
    }
    tl::store(out, sums);
  });
}

TEST_F(Pipelining, APersistentProgramRunsALoopForEachOfItsResults) {
  std::vector<Block> expected;
  for (int count = 0; count <= tiles; ++count) expected.push_back(sum_of(steps(0, count)));
  run({.grid = 3}, [&] {
    const auto product_at = tile_product();
    const Tensor out = output(stacked(expected)) + offsets({rows, columns});
    for (auto count : tl::range(tl::program_id(0), tiles + 1, tl::num_programs(0))) {
      Tensor sums = no_sums();
      for (auto i : tl::range(count)) sums += product_at(i);
      tl::store(out + count * sums_size, sums);
    }
  });
  expect_loads_ran_ahead();
}

TEST_F(Pipelining, ALoadedOperandIsAlsoSummedOrCarriedOn) {
  Block expected = filled(float32, {rows, columns}, 0);
  for (int i = 1; i < tiles; ++i) expected = expected + layer(products, i) + product(layer(a, i), layer(b, i - 1));
  run([&] {
    Tensor a_at = first_a(), b_at = first_b();
    Tensor sums = no_sums(), totals = tl::sum(tl::load(a_at).to(float32), 1), previous = tl::load(b_at);
    for ([[maybe_unused]] auto i : tl::range(for_each_program({tiles - 1}))) {
      a_at += a_size;
      b_at += b_size;
      const Tensor x = tl::load(a_at), y = tl::load(b_at);
      sums = tl::dot(x, previous, tl::dot(x, y, sums));
      totals += tl::sum(x.to(float32), 1);
      previous = y;
    }
    expect(sums, expected);
    expect(totals, folded(folded(as(float32, a), 2, std::plus()), 0, std::plus()));
    expect(previous, layer(b, tiles - 1));
    expect(tl::load(a_at), layer(a, tiles - 1));
  });
}

}  // namespace
}  // namespace tegula::test

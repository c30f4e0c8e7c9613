// Loads, stores and atomics inside map_elementwise, where each element goes its own way.
#include <algorithm>

#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

class Divergence : public WithWarps {};

INSTANTIATE_TEST_SUITE_P(Warps, Divergence, testing::Values(1, 4), testing::PrintToStringParamName());

TEST_P(Divergence, EachElementSearchesOnItsOwn) {
  run([] {
    const Block sorted = generate(int32, {100}, [](int i) { return i * i; });
    const Tensor table = input(sorted);
    const auto search = [&](const Tensor& wanted) {
      Tensor low = 0;
      Tensor high = 100;
      TL_WHILE (low < high) {
        const auto middle = (low + high) / 2;
        TL_IF (tl::load(table + middle) < wanted) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    };
    for (const int size : {1, 8, 512}) {
      const Block wanted = random_block(int32, {size}, -5, 10005);
      expect(tl::map_elementwise(search, given(wanted)), each(int32, wanted, [&](Value x) {
               return std::ranges::lower_bound(sorted.values, x) - sorted.values.begin();
             }));
    }
  });
}

TEST_P(Divergence, LoopsNestAndMayNotRunAtAll) {
  run([] {
    const auto stored = [](int n) { return n / 8 % 9 > n % 8 ? (n % 8 + 1) / 2 : -1; };
    const Tensor rows = memory(filled(int32, {256, 8}, -1), generate(int32, {256, 8}, stored));
    const auto fill = [](const Tensor& row, const Tensor& count) {
      for (auto k : tl::range(count)) {
        tl::store(row + k, 0);
        for ([[maybe_unused]] auto j : tl::range(k, 0, -2)) tl::store(row + k, tl::load(row + k) + 1);
      }
    };
    tl::map_elementwise(fill, rows + 8 * tl::arange(0, 256), tl::arange(0, 256) % 9);
  });
}

TEST_P(Divergence, AnElementActsOnceHoweverManyThreadsHoldIt) {
  run([] {
    const auto check = [](const Tensor& places, const Shape& shape) {
      const Tensor counts =
          memory(generate(int32, shape, std::identity()), generate(int32, shape, [](int i) { return i + 5; }));
      const Tensor old = tl::map_elementwise([&](auto i) { return tl::atomic_add(counts + i, 5); }, places);
      expect(old, generate(int32, shape, std::identity()));
      return old;
    };
    check(Tensor(0), {});
    for (const int size : {1, 4, 64, 1024}) check(tl::arange(0, size), {size});
    const Tensor tile = given(generate(int32, {16, 256}, [](int i) { return i / 256; }));
    expect(tile - check(tl::max(tile, 1), {16})(tl::all, tl::none), filled(int32, {16, 256}, 0));

    const Tensor total = memory(scalar_of(int32, 0), scalar_of(int32, 0 * 1 + 2 * 3));
    tl::map_elementwise<2>([&](auto a, auto b) { tl::atomic_add(total, a * b); }, tl::arange(0, 4));
  });
}

TEST_P(Divergence, ItIsOrderedWithWhatComesBeforeAndAfter) {
  run([] {
    const Tensor i = tl::arange(0, 512);
    const Block turned = generate(int32, {512}, [](int j) { return (j + 3 * 67) % 512; });
    for (const Tensor& table : {tl::scratch({512}, int32), output(turned)}) {
      tl::store(table + i, i);
      for ([[maybe_unused]] auto step : tl::range(given(scalar_of(int32, 3)))) {
        const Tensor next = tl::map_elementwise([](auto p) { return tl::load(p); }, table + (i + 67) % 512);
        tl::map_elementwise([](auto p, auto x) { tl::store(p, x); }, table + i, next);
      }
      expect(tl::load(table + (511 - i)), generate(int32, {512}, [&](int j) { return turned[511 - j]; }));
    }
  });
}

TEST_P(Divergence, ElementsTakeTurnsAtALock) {
  run([] {
    const Tensor own = tl::scratch({2}, int32);
    tl::store(own + tl::arange(0, 2), 0);
    for (const Tensor& lock : {own, memory({int32, {0, 0}}, {int32, {0, 32 * 63}})}) {
      const auto add = [&](const Tensor& x) {
        TL_WHILE (tl::atomic_cas(lock, 0, 1) != 0) {
        }
        tl::store(lock + 1, tl::load(lock + 1, tl::none, tl::none, {.volatile_ = true}) + x);
        tl::atomic_xchg(lock, 0);
      };
      tl::map_elementwise(add, tl::arange(0, 64));
      expect(tl::load(lock + 1), scalar_of(int32, 32 * 63));
    }
  });
}

TEST_P(Divergence, ALongInnerLoopIsNoDeadlock) {
  run([] {
    const Tensor counts = memory(filled(int32, {4}, 0), filled(int32, {4}, 3));
    const auto count_up = [](const Tensor& count) {
      TL_WHILE (tl::load(count) < 3) {
        tl::store(count, tl::load(count) + 1);
        for ([[maybe_unused]] auto step : tl::range(1500)) tl::load(count);
      }
    };
    tl::map_elementwise(count_up, counts + tl::arange(0, 4));
  });
}

TEST(DivergenceOfPrograms, AnElementMayWaitForAnotherProgram) {
  run({.grid = 3, .warps = 1}, [] {
    const Tensor turns = memory(filled(int32, {32}, 2), filled(int32, {32}, -1));
    const auto take_turn = [](const Tensor& turn) {
      TL_WHILE (tl::load(turn, tl::none, tl::none, {.volatile_ = true}) != tl::program_id(0)) {
      }
      tl::atomic_add(turn, -1);
    };
    tl::map_elementwise(take_turn, turns + tl::arange(0, 32));
  });
}

TL_KERNEL(chase, Tensor next) {
  const auto follow = [&](Tensor at) {
    TL_WHILE (at != 0) at = tl::load(at_fault(next) + at);
    tl::store(next, 0);
  };
  tl::map_elementwise(follow, tl::reshape(tl::arange(0, 4), {2, 2}));
}

TL_KERNEL(stride_far, Tensor x, Tensor stride) {
  const Tensor offsets = at_fault(tl::arange(0, 2)) * stride * 4;
  tl::map_elementwise([&](auto offset) { tl::store(x + offset, 1); }, offsets);
}

TL_KERNEL(only_assert, Tensor limit) {
  tl::map_elementwise([&](auto i) { tl::device_assert(i < limit, "too far"); }, tl::arange(0, 4));
}

TEST(DivergenceChecks, AFunctionMayOnlyAssert) {
  const auto launch = [](bool debug) { only_assert[1](2, "debug"_a = debug, "device"_a = Device::cpu()); };
  EXPECT_NO_THROW(launch(false));
  EXPECT_TRUE(fails_with([&] { launch(true); }, {"too far"}));
}

TEST(DivergenceChecks, TheInterpreterNamesTheElementAndTheLine) {
  const auto on_cpu = [](const std::vector<int>& values) { return Array(values, Device::cpu()); };
  EXPECT_TRUE(fails_at_fault(
      [&] {
        chase[1](on_cpu({0, 0, 7, 1}));
      },
      {"load out of bounds", "element [1, 0]", "index 7 of argument 'next'"}));
  EXPECT_TRUE(fails_at_fault([&] { chase[1](on_cpu({0, 0, 2, 1})); }, {"deadlock"}));
  EXPECT_TRUE(fails_at_fault([&] { stride_far[1](on_cpu({0}), (1 << 29) + 1); }, {"int32 overflow"}));
  EXPECT_TRUE(fails_at_fault([&] { stride_far[1](on_cpu({0}), 1 << 30, "debug"_a = true); }, {"int32 overflow"}));
}

}  // namespace
}  // namespace tegula::test

// A Tensor behaves as a C++ variable does, through traced loops and branches too.
#include <algorithm>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

static_assert(!std::is_constructible_v<bool, Tensor>, "a native `if` on a Tensor must not compile");
static_assert(!std::is_constructible_v<int, Tensor> && !std::is_constructible_v<Grid, Tensor>);
static_assert(std::is_same_v<decltype(std::declval<Tensor>() == 0), Tensor>);
static_assert(std::is_same_v<decltype(std::declval<Tensor>() != tl::none), bool>);

template <class T>
concept FindsMaxByArgumentLookup = requires(T x) {
  max(x, 0);
};
static_assert(!FindsMaxByArgumentLookup<Tensor>, "a stray `max(a, 0)` must not find the reduction");

void repeat(int times, const Body& body) {
  for ([[maybe_unused]] const Tensor& i : tl::range(given(scalar_of(int32, times)))) body();
}

void expect_number(const Tensor& actual, int expected, Location at = Location::current()) {
  expect(actual, scalar_of(int32, expected), 0, at);
}

TEST(Variables, ACopyIsItsOwnVariable) {
  run([] {
    Tensor x = 1;
    const Tensor before = x;
    Tensor previous = 0;
    Tensor total = 0;
    repeat(4, [&] {
      const Tensor copy = x;
      previous = x;
      x *= 2;
      total += copy + before;
    });
    expect_number(before, 1);
    expect_number(previous, 8);
    expect_number(x, 16);
    expect_number(total, 1 + 2 + 4 + 8 + 4);
  });
}

TEST(Variables, SwapAndRotateInALoop) {
  run([] {
    for (const int times : {0, 1, 5}) {
      Tensor a = tl::arange(0, 2);
      Tensor b = tl::full({2}, 1, int32);
      std::array<Tensor, 2> pair{10, 20};
      std::array<Tensor, 3> ring{0, 1, 2};
      repeat(times, [&] {
        std::tie(a, b) = std::tuple{b, a + b};
        std::swap(pair[0], pair[1]);
        std::rotate(ring.begin(), ring.begin() + 1, ring.end());
      });
      const Block fibonacci{int32, {0, 1, 1, 2, 3, 5, 8}};
      expect(a, {int32, {fibonacci[times], fibonacci[times + 1]}});
      expect_number(pair[0] - pair[1], times % 2 == 0 ? -10 : 10);
      for (int k = 0; k < 3; ++k) expect_number(ring[k], (k + times) % 3);
    }
  });
}

TEST(Variables, AMoveIsACopy) {
  run([] {
    Tensor x = 1;
    repeat(3, [&] {
      const Tensor old = std::exchange(x, 0);
      x += old * 5;
    });
    expect_number(x, 125);
  });
}

TEST(Variables, OneThatIsReadOrWrittenOnlyInAnInnerRegionIsStillCarried) {
  run([] {
    Tensor read_inside = 1;
    Tensor written_inside = 0;
    Tensor seen = 0;
    repeat(3, [&] {
      seen = seen * 100 + written_inside;
      repeat(2, [&] {
        TL_IF (read_inside > 1) written_inside += read_inside;
      });
      read_inside += 1;
    });
    expect_number(written_inside, 10);
    expect_number(seen, 4);
  });
}

TEST(Variables, ThoseThatShareAValueOnEntryStayApart) {
  run([] {
    const Tensor zero = given(scalar_of(int32, 0));
    Tensor ones = zero;
    Tensor tens = zero;
    Tensor reset = zero;
    Tensor sum_of_resets = zero;
    repeat(3, [&] {
      ones += 1 + zero;
      tens += 10;
      sum_of_resets += reset + 1;
      reset = zero;
    });
    expect_number(ones + tens + zero, 33);
    expect_number(sum_of_resets, 3);
  });
}

TEST(Variables, MayChangeTypeWithinAnIteration) {
  run([] {
    Tensor x = given({float16, {1, 3}});
    repeat(2, [&] {
      x = x.to(float32) * 1.5;
      x = x.to(float16);
    });
    expect(x, {float16, {2.25, 6.75}});
  });
}

TEST(Variables, LiveInVectorsTuplesAndOnTheHeap) {
  run([] {
    std::vector<Tensor> powers;
    for (int k = 0; k < 5; ++k) powers.emplace_back(1);
    std::tuple<Tensor, Tensor> both{0, 0.0};
    const auto boxed = std::make_unique<Tensor>(0);
    repeat(3, [&] {
      std::vector<Tensor> local;
      for (int k = 0; k < 5; ++k) local.push_back(powers[k] * k);
      powers = local;
      auto& [count, half] = both;
      both = {count + 1, half + 0.5};
      *boxed += count;
    });
    for (int k = 0; k < 5; ++k) expect_number(powers[k], k * k * k);
    expect(std::get<1>(both), scalar_of(float32, 1.5));
    expect_number(*boxed, 1 + 2 + 3);
  });
}

TEST(Variables, ANewOneAtAnOldAddressIsNotTheOldOne) {
  run([] {
    std::optional<Tensor> slot = Tensor(7);
    repeat(2, [&] { *slot += 1; });
    expect_number(*slot, 9);
    slot.reset();
    Tensor total = 0.0;
    repeat(2, [&] {
      total += slot.emplace(0.25);
      slot.reset();
    });
    expect(total, scalar_of(float32, 0.5));
  });
}

TL_KERNEL(add_bias_twice, Tensor x, Tensor bias) {
  for ([[maybe_unused]] const Tensor& step : tl::range(2)) {
    const Tensor copy = bias;
    if (copy != tl::none) tl::store(x, tl::load(x) + tl::load(copy));
  }
}

TEST(Variables, AParameterMayBeNone) {
  const Array x = to_array({float32, {1}});
  add_bias_twice[1](x, tl::none);
  EXPECT_TRUE(holds(x, {float32, {1}}));
  add_bias_twice[1](x, to_array({float16, {10}}));
  EXPECT_TRUE(holds(x, {float32, {21}}));
}

TL_KERNEL(sum_and_advance, std::vector<Tensor> rows, Tensor out, Tensor n) {
  TL_WHILE (n > 0) {
    Tensor total = 0.0;
    for (Tensor& row : rows) {
      total += tl::load(row);
      row += 1;
    }
    tl::store(out, total);
    out += 1;
    n -= 1;
  }
}

TEST(Variables, ParametersAreVariablesToo) {
  const Array out(float32, {2});
  sum_and_advance[1](std::vector{to_array({int8, {1, 2}}), to_array({float16, {0.5, 0.25}})}, out, 2);
  EXPECT_TRUE(holds(out, {float32, {1.5, 2.25}}));
}

}  // namespace
}  // namespace tegula::test

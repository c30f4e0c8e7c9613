#include <climits>

#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

Tensor number(Value value, DType dtype = int32) { return given(scalar_of(dtype, value)); }

/// Checks that the loop's counter takes these values, in order.
void expect_counts(const tl::detail::Range& range, DType dtype, std::vector<Value> counts,
                   Location at = Location::current()) {
  constexpr int unused = 77;
  counts.push_back(unused);
  Tensor next = memory(filled(dtype, {std::ssize(counts)}, unused), {dtype, counts}, at);
  for (const Tensor& i : range) {
    EXPECT_EQ(i.dtype(), dtype);
    tl::store(next, i);
    next += 1;
  }
}

TEST(Loops, CountAsPythonsRangeDoes) {
  run([] {
    expect_counts(tl::range(3), int32, {0, 1, 2});
    expect_counts(tl::range(number(-2), 1), int32, {-2, -1, 0});
    expect_counts(tl::range(-5, number(7), number(4)), int32, {-5, -1, 3});
    expect_counts(tl::range(number(5), 0, -2), int32, {5, 3, 1});
    expect_counts(tl::range(0, number(7), 1, {.loop_unroll_factor = 4}), int32, {0, 1, 2, 3, 4, 5, 6});
    expect_counts(tl::range(number(0)), int32, {});
    expect_counts(tl::range(number(4), number(-4)), int32, {});
    expect_counts(tl::range(0, number(4), -1), int32, {});
    expect_counts(tl::range(0, number(3L << 32, int64), 1L << 32), int64, {0, 1L << 32, 2L << 32});
  });
}

TEST(Loops, OnesThatRunOnceHandOnTheirValues) {
  run([] {
    Tensor a = number(1), b = number(20);
    for (const Tensor& i : tl::range(300, 0, -1000)) {
      for (const Tensor& j : tl::range(4000, 4001)) {
        const Tensor old = a;
        a = b + j;
        b = old;
      }
      a += i;
    }
    for (const Tensor& k : tl::range(1)) a += b + k;
    expect(a, scalar_of(int32, 4321));
    expect(b, scalar_of(int32, 1));
  });
}

TEST(Loops, AStepMayBeNegativeAtRunTime) {
  run([] {
    expect_counts(tl::range(number(4), number(-5), number(-3)), int32, {4, 1, -2});
    expect_counts(tl::range(0, 4, number(-1)), int32, {});
    expect_counts(tl::range(3, 3, number(-1)), int32, {});
    expect_counts(tl::range(2, 0, number(-1, int64)), int64, {2, 1});
  });
}

TEST(Loops, EndWhereTheCounterWouldOverflow) {
  run([] {
    expect_counts(tl::range(number(INT_MAX - 5), INT_MAX, 4), int32, {INT_MAX - 5, INT_MAX - 1});
    expect_counts(tl::range(number(INT_MIN + 5), INT_MIN, number(-4)), int32, {INT_MIN + 5, INT_MIN + 1});
    expect_counts(tl::range(INT_MIN, number(INT_MAX), 1 << 30), int32, {INT_MIN, INT_MIN / 2, 0, 1 << 30});
    expect_counts(tl::range(INT_MAX, INT_MIN, number(INT_MIN)), int32, {INT_MAX, -1});
    expect_counts(tl::range(number(INT64_MAX - 1, int64), INT64_MAX, 7), int64, {INT64_MAX - 1});
    expect_counts(tl::range(number(1, uint32), number(UINT_MAX, uint32), number(1U << 31, uint32)), uint32,
                  {1, (1U << 31) + 1});
  });
}

TEST(Loops, BoundsAreReadOnceAndTheCounterIsACopy) {
  run([] {
    Tensor stop = number(3);
    Tensor sum = 0;
    for (Tensor i : tl::range(stop)) {
      stop += 1;
      i *= 10;
      sum += i;
    }
    expect(stop, scalar_of(int32, 6));
    expect(sum, scalar_of(int32, 30));
  });
}

TEST(Loops, ThatNeverRunLeaveTheirVariablesAlone) {
  run([] {
    Tensor last = 5;
    Tensor block = tl::arange(0, 2);
    for (const Tensor& i : tl::range(number(0))) last = i;
    TL_WHILE (last < 0) block *= 9;
    expect(last, scalar_of(int32, 5));
    expect(block, {int32, {0, 1}});
  });
}

TEST(Loops, NestAndBranch) {
  run([] {
    int expected = 0;
    for (int i = 0; i < 11; ++i) {
      for (int j = i; j < 11; ++j) expected += (i + j) % 3 == 0 ? i * j : j > 7 ? -1 : 0;
      for (int k = i; k > 0; k /= 2) expected += 1000;
    }
    const Tensor stop = number(11);
    Tensor total = 0;
    for (const Tensor& i : tl::range(stop)) {
      for (const Tensor& j : tl::range(i, stop)) {
        TL_IF ((i + j) % 3 == 0) {
          total += i * j;
        } else TL_IF (j > 7) {
          total -= 1;
        }
      }
      Tensor k = i;
      TL_WHILE (k) {
        total += 1000;
        k /= 2;
      }
    }
    expect(total, scalar_of(int32, expected));
  });
}

TEST(Loops, AWhileMayTestAReduction) {
  run([] {
    const Block a = random_block(int32, {256}, 1, 60);
    Tensor x = given(a);
    Tensor steps = tl::zeros({256}, int32);
    TL_WHILE (tl::max(x) > 1) {
      steps += (x > 1).to(int32);
      x = tl::where(x == 1, x, tl::where(x % 2 == 0, x / 2, 3 * x + 1));
    }
    expect(steps, each(int32, a, [](int n) {
             int count = 0;
             for (; n != 1; ++count) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
             return count;
           }));
  });
}

TEST(Loops, AWhilesConditionRunsOnceMoreThanItsBody) {
  run([] {
    const Tensor tests = memory(scalar_of(int32, 0), scalar_of(int32, 4));
    Tensor left = number(4);
    Tensor bodies = 0;
    TL_WHILE (tl::atomic_add(tests, 1), left -= 1) bodies += 1;
    expect(left, scalar_of(int32, 0));
    expect(bodies, scalar_of(int32, 3));
  });
}

TEST(Loops, EachIterationSeesTheRunningTotalBeforeItsOwnSum) {
  run([] {
    const Tensor rows = input(generate(float32, {3, 128}, [](int i) { return i / 128 + 1; }));
    const Tensor totals = output({float32, {0, 128, 384, 768}});
    Tensor total = 0.0;
    for (const Tensor& row : tl::range(number(3))) {
      tl::store(totals + row, total);
      total += tl::sum(tl::load(rows + row * 128 + tl::arange(0, 128)));
    }
    tl::store(totals + 3, total);
  });
}

TEST(Loops, CarryPointersThatMoveTogetherApartOrBetweenArrays) {
  run([] {
    const Tensor i = tl::arange(0, 256);
    const Tensor ruler = input(generate(int32, {1024}, std::identity()));
    Tensor together = ruler + i;
    Tensor apart = ruler + i;
    Tensor front = ruler + i;
    Tensor back = input(filled(int32, {256}, 1000)) + i;
    Tensor total = tl::zeros({256}, int32);
    for (const Tensor& step : tl::range(number(3))) {
      total += tl::load(together) + tl::load(front);
      TL_IF (step != 1) together += 16 * step + 3;
      apart += i;
      std::swap(front, back);
    }
    expect(total, generate(int32, {256}, [](int j) { return (3 * j + 6) + (2 * j + 1000); }));
    expect(tl::load(together), generate(int32, {256}, [](int j) { return j + 38; }));
    expect(tl::load(apart), generate(int32, {256}, [](int j) { return 4 * j; }));
  });
}

TEST(Loops, CarryATileThatIsTransposedEachTime) {
  run([] {
    const Block a = random_block(int32, {32, 32}, 0, 99);
    Tensor x = given(a);
    for (const Tensor& step : tl::range(number(3))) x = tl::trans(x) + step;
    expect(x, generate(int32, a.shape, [&](int i) { return a[i % 32 * 32 + i / 32] + 3; }));
  });
}

}  // namespace
}  // namespace tegula::test

// A program's operations take effect in order, whichever of its threads do them.
#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

constexpr int length = 512;

Block line(const std::function<Value(int)>& element) { return generate(int32, {length}, element); }
Block counting() { return line(std::identity()); }
Block zeros() { return filled(int32, {length}, 0); }

/// Neighbours land in different warps.
auto scattered(const auto& i) { return (i * 37 + 11) % length; }

class Ordering : public WithWarps {};

INSTANTIATE_TEST_SUITE_P(Warps, Ordering, testing::Values(1, 8), testing::PrintToStringParamName());

TEST_P(Ordering, AScalarIsReadAndThenWritten) {
  run([] {
    const Tensor p = memory(scalar_of(int32, 10), scalar_of(int32, 13));
    for (int step = 0; step < 3; ++step) {
      const Tensor x = tl::load(p);
      tl::store(p, x + 1);
      expect(x + tl::arange(0, length), line([&](int i) { return 10 + step + i; }));
    }
  });
}

TEST_P(Ordering, ALoadSeesAnEarlierStore) {
  run([] {
    const Tensor i = tl::arange(0, length);
    const Tensor p = output(counting());
    tl::store(p + i, i);
    expect(tl::load(p + scattered(i)), line(scattered<int>));

    const Tensor few = output({int32, {0, 1, 2, 3}});
    tl::store(few + tl::arange(0, 4), tl::arange(0, 4));
    expect(tl::load(few + tl::arange(0, 4)) + tl::zeros({128, 1}, int32),
           generate(int32, {128, 4}, [](int j) { return j % 4; }));

    const Tensor words = output(line([](int j) { return j << 16; }));
    tl::store(words + i, i << 16);
    expect(tl::load(words.to(tl::pointer_type(int16)) + i),
           generate(int16, {length}, [](int j) { return j % 2 * (j / 2); }));
  });
}

TEST_P(Ordering, AStoreWaitsForAnEarlierLoadOrStore) {
  run([] {
    const Tensor i = tl::arange(0, length);
    const Tensor permuted = memory(counting(), line(scattered<int>));
    tl::store(permuted + i, tl::load(permuted + scattered(i)));

    const Tensor shifted = memory(counting(), line([](int j) { return j < 4 ? j : j - 4; }));
    tl::store(shifted + i + 4, tl::load(shifted + i), i + 4 < length);

    const Tensor twice = output(counting());
    tl::store(twice + scattered(i), -1);
    tl::store(twice + i, i);
  });
}

TEST_P(Ordering, StoresAndAtomicsKeepTheirOrder) {
  run([] {
    const Tensor i = tl::arange(0, length);
    const Tensor p = output(line([](int j) { return j + 1; }));
    tl::store(p + i, i);
    expect(tl::atomic_add(p + scattered(i), 1, tl::none, {.sem = "relaxed"}), line(scattered<int>));

    const Tensor q = output(counting());
    tl::atomic_add(q + scattered(i), 1000, tl::none, {.sem = "relaxed"});
    tl::store(q + i, i);
  });
}

TEST_P(Ordering, AnIterationSeesTheOneBefore) {
  run([] {
    const Tensor i = tl::arange(0, length);
    const Tensor rotated = memory(counting(), line([](int j) { return (j + 5 * 67) % length; }));
    for ([[maybe_unused]] const Tensor& step : tl::range(given(scalar_of(int32, 5)))) {
      tl::store(rotated + i, tl::load(rotated + (i + 67) % length));
    }

    // The same pointers in the text are other pointers in the next iteration.
    Tensor window = output(generate(int32, {length + 3 * 132}, [](int j) { return std::min(j / 132, 3); })) + i;
    for (const Tensor& step : tl::range(4)) {
      tl::store(window, step);
      window += 132;
    }

    const Block visits = generate(int32, {length + 132}, [](int j) { return j < 132 ? 1 : j < length ? 12 : 2; });
    const Tensor digits = memory(filled(int32, visits.shape, 0), visits);
    for (const Tensor& step : tl::range(given(scalar_of(int32, 2)))) {
      const Tensor p = (digits + step * 132) + i;
      tl::store(p, tl::load(p) * 10 + step + 1);
    }
  });
}

TEST_P(Ordering, AConditionSeesTheLoopsStore) {
  run([] {
    const Tensor p = memory(scalar_of(int32, 4), scalar_of(int32, 0));
    Tensor seen = tl::zeros({length}, int32);
    TL_WHILE (tl::load(p) > 0) {
      seen += tl::load(p);
      tl::store(p, tl::load(p) - 1);
    }
    expect(seen, filled(int32, {length}, 4 + 3 + 2 + 1));
  });
}

TEST_P(Ordering, ABarrierOnAPathNotTakenDoesNotCount) {
  run([] {
    const Tensor i = tl::arange(0, length);
    const Tensor zero = given(scalar_of(int32, 0));
    const Tensor p = output(counting());
    TL_IF (zero == 0) tl::store(p + i, i);
    TL_IF (zero != 0) tl::debug_barrier();
    for ([[maybe_unused]] const Tensor& never : tl::range(zero)) tl::debug_barrier();
    expect(tl::load(p + scattered(i)), line(scattered<int>));
  });
}

TEST_P(Ordering, APointerChosenAtRunTimeMayBeEitherArgument) {
  run([] {
    const Tensor i = tl::arange(0, length);
    const Tensor second = output(counting());
    Tensor chosen = input(zeros());
    TL_IF (given(scalar_of(int1, 1))) chosen = second;
    tl::store(chosen + i, i);
    expect(tl::load(second + scattered(i)), line(scattered<int>));
  });
}

TEST_P(Ordering, APointerMadeFromAnIntegerMayBeAnyArgument) {
  run([] {
    const Tensor i = tl::arange(0, length);
    const Tensor p = output(counting());
    tl::store((p.to(int64) + given(scalar_of(int64, 0))).to(p.dtype()) + i, i);
    expect(tl::load(p + scattered(i)), line(scattered<int>));
  });
}

TEST_P(Ordering, ALoadIsNotRepeatedAfterItsMemoryChanged) {
  run([] {
    const Tensor i = tl::arange(0, 32);
    const Tensor p = memory(generate(int32, {32}, std::identity()), filled(int32, {32}, 0));
    const Tensor x = tl::load(p + i);
    tl::store(p + i, 0);
    expect(x(tl::all, tl::none) * 32 + x, generate(int32, {32, 32}, std::identity()));
  });
}

TEST_P(Ordering, ALoadIsNotHoistedOutOfALoopThatWritesIt) {
  run([] {
    const Tensor i = tl::arange(0, length);
    const Tensor p = memory(counting(), line([](int j) { return 8 * j; }));
    for ([[maybe_unused]] const Tensor& step : tl::range(3)) tl::store(p + i, tl::load(p + i) * 2);
  });
}

TL_KERNEL(through_an_alias, Tensor written, Tensor read, Tensor out) {
  const Tensor i = tl::arange(0, length);
  tl::store(written + i, i);
  tl::debug_barrier();
  tl::store(out + i, tl::load(read + scattered(i)));
}

TEST_P(Ordering, DebugBarrierOrdersArgumentsThatAlias) {
  const Array both = to_array(zeros());
  const Array out = to_array(zeros());
  through_an_alias[1](both, both, out, "num_warps"_a = GetParam());
  EXPECT_TRUE(holds(out, line(scattered<int>)));
}

}  // namespace
}  // namespace tegula::test

// How the tuner uses the driver, seen from the emulator.
#include <thread>

#include "tests/runtime/common.h"

namespace tegula::test {
namespace {

TL_KERNEL(dawdle, Tensor x, int ROUNDS) {
  for ([[maybe_unused]] auto round : tl::range(ROUNDS)) tl::load(x, tl::none, tl::none, {.volatile_ = true});
}

Kernel tuned_dawdle() { return dawdle.autotune({.configs = {{"ROUNDS"_a = 20}, {"ROUNDS"_a = 2}, {"ROUNDS"_a = 9}}}); }

TEST(Tuner, TheFastestConfigWins) { EXPECT_EQ(tuned_dawdle()[1](Array::zeros(int32, {1}))["ROUNDS"], 2); }

TEST(Tuner, OnlyLongConfigsThatAreCloseRunForAStretch) {
  const auto launches = [](int first, int second) {
    emulator().reset();
    const Kernel kernel = dawdle.autotune({.configs = {{"ROUNDS"_a = first}, {"ROUNDS"_a = second}}});
    EXPECT_EQ(kernel[1](Array::zeros(int32, {1}))["ROUNDS"], second);
    return emulator().counters().launches;
  };
  EXPECT_GT(launches(4200, 4000), 2 * launches(8000, 4000));
  EXPECT_LE(launches(21, 20), 2 * 16 + 1);
}

TEST(Tuner, TunesOnceForEachKeyAndPointerType) {
  const Kernel kernel = add_one.autotune(three_blocks());
  const Array integers(counting(100));
  const Array reals(counting<float>(100));
  const auto launches = [&](const Array& x, int n) {
    emulator().reset();
    kernel[by_block](x, x, n);
    return emulator().counters().launches;
  };
  EXPECT_GT(launches(integers, 100), 3);
  EXPECT_EQ(launches(integers, 100), 1);
  EXPECT_EQ(emulator().counters().synchronizations + emulator().counters().allocations, 0);
  EXPECT_GT(launches(integers, 99), 3);
  EXPECT_EQ(emulator().counters().compiles, 0);
  EXPECT_GT(launches(reals, 100), 3);
  EXPECT_EQ(launches(integers, 100), 1);
}

TEST(Tuner, OneConfigIsNotTimed) {
  dawdle.autotune({.configs = {{"ROUNDS"_a = 2}}})[1](Array::zeros(int32, {1}));
  EXPECT_EQ(emulator().counters().launches, 1);
}

TEST(Tuner, CompilesInParallelAndKeepsNoMemory) {
  if (std::thread::hardware_concurrency() < 2) GTEST_SKIP() << "one core";
  const Array x = Array::zeros(int32, {1});
  const int before = emulator().counters().live_allocations;
  emulator().set_compile_delay(300);
  tuned_dawdle()[1](x);
  EXPECT_EQ(emulator().counters().compiles, 3);
  EXPECT_GT(emulator().counters().peak_concurrent_compiles, 1);
  EXPECT_EQ(emulator().counters().live_allocations, before);
}

TEST(Tuner, AWarmUpCompilesDifferentKernelsInParallel) {
  if (std::thread::hardware_concurrency() < 2) GTEST_SKIP() << "one core";
  const Array x = Array::zeros(int32, {1});
  const Kernel first = dawdle.defaults({}), second = add_one.defaults({});
  emulator().set_compile_delay(300);
  warm_up([&] {
    first[1](x, 2);
    second[1](x, x, 1, 32);
  });
  EXPECT_EQ(emulator().counters().peak_concurrent_compiles, 2);
  EXPECT_EQ(emulator().counters().launches, 2);
}

TL_KERNEL(count_into, Tensor out, int BINS) { tl::store(out, tl::max(tl::histogram(tl::arange(0, 32), BINS))); }

TEST(Tuner, SkipsAConfigWithTooMuchSharedMemory) {
  const Array out(int32, {1});
  const Kernel kernel = count_into.autotune({.configs = {{"BINS"_a = 1 << 16}, {"BINS"_a = 1 << 14}}});
  EXPECT_EQ(kernel[1](out)["BINS"], 1 << 14);
  EXPECT_EQ(emulator().counters().last_launch.shared_bytes >> 10, 64U);
  EXPECT_TRUE(fails_with([&] { count_into[1](out, 1 << 16); }, {"shared memory", "sm_90", "232448"}));
}

TEST(Tuner, SkipsAConfigThatLacksRegistersButStopsAtAFault) {
  const Array x = Array::zeros(int32, {1});
  const Kernel kernel = dawdle.autotune({.configs = {{"ROUNDS"_a = 2}, {"ROUNDS"_a = 9}}});
  emulator().fail_launches(1, 700);
  EXPECT_TRUE(fails_with([&] { kernel[1](x); }, {"dawdle", "700"}));
  emulator().fail_launches(1, 701);
  EXPECT_EQ(kernel[1](x)["ROUNDS"], 9);
}

TEST(Tuner, SkipsAConfigThatDoesNotCompile) {
  const Array x(counting(100));
  emulator().fail_compiles(2);
  add_one.autotune(three_blocks())[by_block](x, x, 100);
  EXPECT_EQ(emulator().counters().launches, 1);
  EXPECT_EQ(x.to_vector<int>(), counting(100, 1));
}

TEST(Tuner, DuringACaptureRunsTheFirstConfigAndKeepsNoWinner) {
  const Array x = Array::zeros(int32, {1});
  const Stream stream(x.device());
  const Kernel kernel = tuned_dawdle();
  emulator().set_capturing(stream.handle(), true);
  EXPECT_EQ(kernel[1](x, "stream"_a = stream)["ROUNDS"], 20);
  EXPECT_EQ(emulator().counters().launches, 1);
  emulator().set_capturing(stream.handle(), false);
  EXPECT_EQ(kernel[1](x, "stream"_a = stream)["ROUNDS"], 2);
}

}  // namespace
}  // namespace tegula::test

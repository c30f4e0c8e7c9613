// What a caller can ask of a first launch, on every back end: buckets, the check of outputs, events and warming up.
#include <gmock/gmock.h>

#include "tests/runtime/common.h"
#include "tests/runtime/listener.h"
#include "tests/support/fresh_cache.h"

namespace tegula::test {
namespace {

using Kind = Event::Kind;
using testing::HasSubstr;

/// With a check, the CPU tries every config too.
Tuning checked(Tuning tuning, double tolerance = 0) {
  tuning.check = tolerance;
  return tuning;
}

TEST(Buckets, LengthsUpTo4096TuneThirteenTimes) {
  Tuning tuning = checked(three_blocks());
  tuning.bucketed = {"n"};
  const Kernel kernel = add_one.do_not_specialize({"n"}).autotune(tuning);
  const Array from(counting(4096));
  const Array to(int32, {4096});
  const Listener listener;
  for (int n = 1; n <= 4096; ++n) kernel[by_block].warm_up(from, to, n);
  const std::vector<Event> tunings = listener.of(Kind::tuned);
  ASSERT_EQ(tunings.size(), 13U);
  EXPECT_EQ(tunings.back().detail, "n<=4096, from: *int32, to: *int32");
  kernel[by_block](from, to, 4096);
  EXPECT_EQ(to.to_vector<int>(), counting(4096, 1));
}

TEST(Buckets, EachLengthIsStillPrunedForItself) {
  const auto one_block = [](std::vector<Config> configs, const Arguments& a) {
    std::erase_if(configs, [&](const Config& config) { return config["BLOCK"].as<int>() < a["n"] + 30; });
    return configs;
  };
  const Kernel kernel = add_one.autotune({.configs = three_blocks().configs, .prune = one_block, .bucketed = {"n"}});
  const Array x(counting(64));
  kernel[1](x, x, 33);
  EXPECT_EQ(kernel[1](x, x, 64)["BLOCK"], 128);
}

TEST(Buckets, OnlyIntegersHaveThem) {
  const Array x(counting(64));
  const Kernel kernel = add_one.autotune({.configs = three_blocks().configs, .bucketed = {"n"}});
  EXPECT_TRUE(fails_with([&] { kernel[1](x, x, 2.5); }, {"'n'", "bucketed", "integer"}));
  EXPECT_TRUE(fails_with([] { (void)add_one.autotune({.configs = {{}}, .bucketed = {"m"}}); }, {"bucketed", "'m'"}));
}

TEST(Buckets, CanBeAddedToTritonSource) {
  const Kernel loaded = load_source(R"(
import triton, triton.language as tl
@triton.autotune([triton.Config({"BLOCK": 32}), triton.Config({"BLOCK": 64})], key=["n"])
@triton.jit
def fill(x, n, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(x + i, n, i < n)
)",
                                    "fill");
  Tuning tuning = checked(loaded.tuning());
  tuning.bucketed = tuning.key;
  const Kernel kernel = loaded.autotune(tuning);
  const Array x(int32, {100});
  const Listener listener;
  for (const int n : {70, 100}) kernel[by_block](x, n);
  EXPECT_EQ(listener.count(Kind::tuned), 1);
  EXPECT_EQ(x.to_vector<int>(), std::vector<int>(100, 100));
  EXPECT_TRUE(add_one.tuning().configs.empty());
}

TL_KERNEL(nudge, Tensor x, double BY) { tl::store(x + 1, tl::load(x + 1) + BY); }

Kernel nudge_by(double first, double second, double tolerance) {
  return nudge.autotune({.configs = {{"BY"_a = first}, {"BY"_a = second}}, .check = tolerance});
}

TEST(Check, NamesTheElementAndTheConfigsAndLeavesTheData) {
  const Array x(std::vector{-7, -8});
  EXPECT_TRUE(fails_with([&] { nudge_by(1, 2, 0.5)[1](x); },
                         {"disagree", "element 1 of 'x' is -7 under {BY=1.0}", "-6 under {BY=2.0}"}));
  EXPECT_EQ(x.to_vector<int>(), (std::vector{-7, -8}));
}

TEST(Check, FloatsMayDifferByAFractionOfTheLargest) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const Array x(std::vector<float>{-100, 0, nan, INFINITY});
  EXPECT_TRUE(fails_with([&] { nudge_by(1, 2.25, 0.01)[1](x); }, {"disagree"}));
  EXPECT_TRUE(fails_with([&] { nudge_by(1, nan, 0.01)[1](x); }, {"disagree", "nan"}));
  const double by = nudge_by(1, 1.75, 0.01)[1](x)["BY"].as<double>();
  EXPECT_EQ(x.to_vector<float>()[1], by);
}

TL_KERNEL(add_up, Tensor x, Tensor total, int PARTS) {
  tl::atomic_add(total, tl::sum(tl::load(x + tl::program_id(0) * (64 / PARTS) + tl::arange(0, 64 / PARTS))));
}

TEST(Check, RunsEachConfigWithItsZeroedArrays) {
  Tuning tuning{.configs = {{"PARTS"_a = 1}, {"PARTS"_a = 4}}, .check = 0};
  const Array x(counting(64));
  const Array total(std::vector{5});
  const auto grid = [](const Arguments& a) -> std::int64_t { return a["PARTS"]; };
  tuning.configs[1].zeroed = {"total"};
  EXPECT_TRUE(fails_with([&] { add_up.autotune(tuning)[grid](x, total); }, {"2021", "2016"}));
  tuning.configs[0].zeroed = {"total"};
  add_up.autotune(tuning)[grid](x, total);
  EXPECT_EQ(total.to_vector<int>()[0], 2016);
}

TEST(Check, RunsEvenIfTheCacheHasAResult) {
  const FreshCache cache;
  const Array x(counting(128));
  add_one.autotune(checked(three_blocks()))[by_block](x, x, 128);
  EXPECT_TRUE(fails_with([&] { add_one.autotune(checked(three_blocks()))[1](x, x, 128); }, {"disagree"}));
}

TEST(Check, RefusesWhatItCannotCompare) {
  const Array x(counting(100));
  const Array y(int32, {100});
  const Kernel kernel = add_one.autotune(checked(three_blocks()));
  EXPECT_TRUE(fails_with([&] { kernel[by_block](x, static_cast<int*>(y.data()), 100); }, {"'to'", "raw pointer"}));
  EXPECT_TRUE(fails_with([] { (void)nudge_by(1, 2, -1); }, {"check", "-1"}));
}

TL_KERNEL(count_into, Tensor out, int BINS) { tl::store(out, tl::max(tl::histogram(tl::arange(0, 32), BINS))); }

TEST(Events, TellOfEachCompileAndOfTheTuningWithItsTable) {
  if (backend() == Backend::interpreter) GTEST_SKIP() << "the CPU compiles and times nothing";
  const Kernel kernel = count_into.autotune({.configs = {{"BINS"_a = 64}, {"BINS"_a = 1 << 16}, {"BINS"_a = 4096}}});
  const Array out(int32, {1});
  Listener listener;
  const Config& winner = kernel[1](out);
  EXPECT_EQ(listener.count(Kind::compiling), 2);
  EXPECT_THAT(listener.of(Kind::compiled),
              testing::Contains(testing::Field(&Event::detail, "out: *int32, BINS=64, num_warps=4, num_stages=3")));
  ASSERT_EQ(listener.count(Kind::tuned), 1);
  const Event tuned = listener.of(Kind::tuned)[0];
  EXPECT_EQ(tuned.kernel, "count_into");
  EXPECT_GT(tuned.seconds, 0);
  ASSERT_EQ(tuned.trials.size(), 3U);
  EXPECT_THAT(tuned.trials[1].unfit, HasSubstr("shared memory"));
  EXPECT_FALSE(tuned.trials[1].milliseconds);
  for (const int i : {0, 2}) {
    EXPECT_GT(tuned.trials[i].milliseconds, 0);
    EXPECT_EQ(tuned.trials[i].won, tuned.trials[i].config == to_string(winner));
  }
  listener.clear();
  kernel[1](out);
  EXPECT_EQ(listener.count(Kind::compiling) + listener.count(Kind::tuning), 0);
}

TEST(Events, ATuningInWhichNothingFitsEndsAndTellsTheBytes) {
  if (backend() == Backend::interpreter) GTEST_SKIP() << "the CPU has no shared memory";
  const Kernel kernel = count_into.autotune({.configs = {{"BINS"_a = 1 << 16}, {"BINS"_a = 1 << 17}}});
  const Listener listener;
  EXPECT_TRUE(fails_with([&] { kernel[1](Array(int32, {1})); }, {"no config fits", "{BINS=65536}", "needs 2621",
                                                                 "{BINS=131072}", "needs 5243", "has 232448"}));
  EXPECT_EQ(listener.count(Kind::tuned), 1);
}

TEST(WarmUp, OfOneLaunchLeavesTheDataAndNothingToDo) {
  const Kernel kernel = add_one.autotune(checked(three_blocks()));
  const Array x(counting(100));
  Listener listener;
  const Config& winner = kernel[by_block].warm_up(x, x, 100);
  EXPECT_EQ(listener.count(Kind::tuned), 1);
  EXPECT_EQ(x.to_vector<int>(), counting(100));
  listener.clear();
  EXPECT_EQ(&kernel[by_block](x, x, 100), &winner);
  EXPECT_EQ(listener.count(Kind::compiling) + listener.count(Kind::tuning), 0);
  EXPECT_EQ(x.to_vector<int>(), counting(100, 1));
}

TEST(WarmUp, OfManyCompilesAllBeforeAnyRunsAndRunsEachOnce) {
  const Kernel tuned = add_one.autotune(three_blocks());
  const Kernel plain = add_one.defaults({"BLOCK"_a = 256});
  const Array x(counting(100));
  const Listener listener;
  std::vector<int> compiled_by_then;
  warm_up([&] {
    compiled_by_then.push_back(listener.count(Kind::compiled));
    tuned[by_block](x, x, 100);
    warm_up([&] { plain[by_block](x, x, 100); });
  });
  const int all = backend() == Backend::interpreter ? 0 : 4;
  EXPECT_EQ(compiled_by_then, (std::vector{0, all}));
  EXPECT_EQ(listener.count(Kind::compiled), all);
  EXPECT_EQ(x.to_vector<int>(), counting(100, 2));
}

TEST(WarmUp, OutlivesAKernelThatWasMadeOnTheSpotAndFailed) {
  const Array x(counting(32));
  const Tuning tuning = checked({.configs = {{"BLOCK"_a = 32}, {"BLOCK"_a = 48}}});
  warm_up([&] { EXPECT_TRUE(fails_with([&] { add_one.autotune(tuning)[1](x, x, 32); }, {"power of two"})); });
}

TEST(WarmUp, ThatFailsLeavesLaunchesReal) {
  const Array x(counting(32));
  EXPECT_TRUE(fails_with([&] { warm_up([&] { add_one[1](x, x, 32, 48); }); }, {"power of two"}));
  warm_up([&] { add_one.defaults({})[1](x, x, 32, 32); });
  EXPECT_EQ(x.to_vector<int>(), counting(32, 1));
}

}  // namespace
}  // namespace tegula::test

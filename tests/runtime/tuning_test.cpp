// Tuning as a caller sees it, on every back end. tuner_test.cpp looks at how it is done.
#include "tests/runtime/common.h"

namespace tegula::test {
namespace {

TL_KERNEL(accumulate, Tensor x, Tensor total, Tensor marks, Tensor n, int BLOCK) {
  const auto i = tl::program_id(0) * BLOCK + tl::arange(0, BLOCK);
  const auto doubled = 2 * tl::load(x + i, i < n);
  tl::store(x + i, doubled, i < n);
  tl::atomic_add(total, tl::sum(doubled));
  tl::store(marks + BLOCK, 1);
}

TEST(Tuning, DataEndsAsIfTheWinnerAloneHadRunOnce) {
  const Array x(std::vector<int>(100, 1));
  const Array total(std::vector{5});
  const Array marks = Array::zeros(int32, {129});
  const Kernel kernel = accumulate.autotune(three_blocks());
  const Config& winner = kernel[by_block](x, total, marks, 100);

  std::vector<int> only_the_winners(129);
  only_the_winners[winner["BLOCK"].as<int>()] = 1;
  EXPECT_EQ(x.to_vector<int>(), std::vector<int>(100, 2));
  EXPECT_EQ(total.to_vector<int>()[0], 205);
  EXPECT_EQ(marks.to_vector<int>(), only_the_winners);
}

TEST(Tuning, AnArrayUnderTwoNamesIsRestored) {
  const Array x(counting(100));
  add_one.autotune(three_blocks())[by_block](x, x, 100);
  EXPECT_EQ(x.to_vector<int>(), counting(100, 1));
  add_one.autotune(three_blocks())[by_block](x, static_cast<int*>(x.data()), 100);
  EXPECT_EQ(x.to_vector<int>(), counting(100, 2));
}

/// Every config adds 1 to an element, unless what it writes through `to` is not seen through `from`.
TL_KERNEL(read_back, Tensor to, Tensor from, Tensor first, int BLOCK) {
  tl::atomic_add(to + first, BLOCK);
  tl::debug_barrier();
  tl::store(to + first, tl::load(from) - BLOCK + 1);
}

TEST(Tuning, ViewsThatOverlapDoSoInEveryRun) {
  for (const auto& [first, count] : {std::pair(0, 8), {0, 1}, {0, 12}, {3, 2}, {3, 9}}) {
    const Array x(std::vector<int>(12, 5));
    read_back.autotune({.configs = three_blocks().configs, .check = 0})[1](x.slice(0, 8), x.slice(first, count), first);
    std::vector<int> expected(12, 5);
    expected[first] = 6;
    EXPECT_EQ(x.to_vector<int>(), expected);
  }
}

TL_KERNEL(fill_aligned, Tensor x, int BLOCK) {
  const auto i = tl::program_id(0) * BLOCK + tl::arange(0, BLOCK);
  tl::store(tl::multiple_of(x + 3, 16) + i, 7);
}

TEST(Tuning, AnAddressKeepsItsAlignment) {
  const Array x = Array::zeros(int32, {132});
  const auto grid = [](const Arguments& a) { return 128 / a["BLOCK"]; };
  fill_aligned.autotune({.configs = three_blocks().configs, .check = 0})[grid](x.slice(1, 131));
  EXPECT_EQ(x.slice(4, 128).to_vector<int>(), std::vector<int>(128, 7));
}

TEST(Tuning, ARawPointerThatIsOnlyWrittenTunes) {
  const Array from(counting(100));
  const Array to(int32, {100});
  add_one.autotune(three_blocks())[by_block](static_cast<int*>(from.data()), static_cast<int*>(to.data()), 100);
  EXPECT_EQ(to.to_vector<int>(), counting(100, 1));
}

TL_KERNEL(through_integer, Tensor to, [[maybe_unused]] Tensor n, int BLOCK) {
  tl::store(to.to(int64).to(to.dtype()), BLOCK);
}

TEST(Tuning, WhatCannotBeRestoredIsRefused) {
  if (backend() == Backend::interpreter) GTEST_SKIP() << "the CPU times nothing";
  const Array x(counting(100));
  int* raw = static_cast<int*>(x.data());
  const Kernel kernel = accumulate.autotune(three_blocks());
  EXPECT_TRUE(fails_with([&] { kernel[by_block](raw, x, x, 100); }, {"'x'", "raw pointer", "View"}));
  EXPECT_TRUE(fails_with([&] { add_one.autotune(three_blocks())[by_block](raw, raw, 100); }, {"'to'", "View"}));
  EXPECT_TRUE(fails_with([&] { through_integer.autotune(three_blocks())[1](x, 1); }, {"integer", "Derive"}));
  EXPECT_EQ(x.to_vector<int>(), counting(100));
}

TL_KERNEL(picky, Tensor out, int BLOCK, int LEAST) {
  tl::static_assert_(BLOCK >= LEAST, "the block is too small");
  tl::store(out, tl::sum(tl::full({BLOCK}, 1, int32)));
}

TEST(Tuning, SkipsConfigsThatDoNotFit) {
  const Array out(int32, {1});
  const Kernel kernel = picky.autotune(
      {.configs = {{"BLOCK"_a = 32}, {"BLOCK"_a = 1 << 21}, {"BLOCK"_a = 128, "num_warps"_a = 64}, {"BLOCK"_a = 64}},
       .key = {"LEAST"}});
  EXPECT_EQ(kernel[1](out, "LEAST"_a = 50)["BLOCK"], 64);
  EXPECT_EQ(out.to_vector<int>()[0], 64);
  EXPECT_TRUE(fails_with([&] { kernel[1](out, "LEAST"_a = 100); },
                         {"no config fits", "BLOCK=32", "too small", "BLOCK=2097152", "elements", "num_warps=64"}));
}

TEST(Tuning, AWinnerThatDoesNotFitOtherConstantsIsReplacedForThem) {
  const Array out(int32, {1});
  const Kernel kernel = picky.autotune({.configs = {{"BLOCK"_a = 32}, {"BLOCK"_a = 1 << 12, "num_warps"_a = 1}}});
  const Const first = kernel[1](out, "LEAST"_a = 1)["BLOCK"];
  EXPECT_EQ(kernel[1](out, "LEAST"_a = 64)["BLOCK"], 1 << 12);
  EXPECT_EQ(kernel[1](out, "LEAST"_a = 1)["BLOCK"], first);
}

TL_KERNEL(leave_or_move, Tensor to, Tensor n, int BLOCK) {
  TL_IF (tl::program_id(0) * BLOCK >= n) {
    tl::return_();
  } else {
    to += tl::program_id(0) * BLOCK;
  }
  tl::store(to + tl::arange(0, BLOCK), 1);
}

TEST(Tuning, APointerKeepsItsArgumentPastAnEarlyReturn) {
  const Array x = Array::zeros(int32, {128});
  leave_or_move.autotune(three_blocks())[5](x, 128);
  EXPECT_EQ(x.to_vector<int>(), std::vector<int>(128, 1));
}

TEST(Tuning, AMistakeInTheKernelIsNotSkipped) {
  const Kernel kernel = picky.autotune({.configs = {{"BLOCK"_a = 48}, {"BLOCK"_a = 64}}});
  EXPECT_TRUE(fails_with([&] { kernel[1](Array(int32, {1}), "LEAST"_a = 1); }, {"power of two", "48"}));
}

TEST(Tuning, AValueGivenAtTheLaunchIsPinned) {
  const Array out(int32, {1});
  const Kernel kernel = picky.autotune({.configs = {{"BLOCK"_a = 32}, {"BLOCK"_a = 64}}});
  kernel[1](out, "BLOCK"_a = 16, "LEAST"_a = 1);
  EXPECT_EQ(out.to_vector<int>()[0], 16);
}

TEST(Tuning, TheCpuTakesTheFirstConfig) {
  const Array x(counting(100), Device::cpu());
  EXPECT_EQ(add_one.autotune(three_blocks())[by_block](x, x, 100)["BLOCK"], 32);
}

TEST(Tuning, NamesAreChecked) {
  EXPECT_TRUE(fails_with([] { (void)add_one.autotune({.configs = {{"TILE"_a = 1}}}); }, {"config", "'TILE'"}));
  EXPECT_TRUE(fails_with([] { (void)add_one.autotune({.configs = {{"BLOCK"_a = 1}}, .key = {"m"}}); }, {"key", "'m'"}));
  EXPECT_TRUE(fails_with([] { (void)add_one.autotune({}); }, {"at least one config"}));
}

}  // namespace
}  // namespace tegula::test

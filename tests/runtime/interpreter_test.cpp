// What the interpreter checks, which a GPU does not.
#include "tests/runtime/common.h"

namespace tegula::test {
namespace {

TL_KERNEL(read_tile, Tensor x, Tensor out, Tensor first) {
  const auto at = tl::arange(0, 4)(tl::all, tl::none) * 8 + tl::arange(0, 8) + tl::program_id(1) * 32;
  tl::store(out, tl::sum(tl::load(at_fault(x) + first + at)));
}

TEST(Interpreter, ABadLoadNamesItsLineProgramElementAndArgument) {
  const Array x(counting(83));
  const Array out(int32, {1});
  EXPECT_TRUE(fails_at_fault(
      [&] {
        read_tile[{1, 5}](x, out, 0);
      },
      {"load out of bounds", "program (0, 2, 0) of read_tile", "element [2, 3]", "index 83 of argument 'x'",
       "83 elements"}));
  EXPECT_TRUE(fails_at_fault([&] { read_tile[1](x, out, -1); }, {"element [0, 0]", "index -1"}));
}

TEST(Interpreter, AViewEndsWhereItSaysEvenIfAnotherArgumentFollows) {
  const Array both(counting(64));
  EXPECT_TRUE(fails_with([&] { add_one[1](both.slice(32, 32), both.slice(0, 31), 32, 32); },
                         {"store out of bounds", "'to'", "index 31"}));
  EXPECT_EQ(both.to_vector<int>()[31], 31);
}

TEST(Interpreter, ARawPointerIsCheckedAgainstItsArray) {
  const Array x(counting(31));
  int* raw = static_cast<int*>(x.data());
  EXPECT_TRUE(fails_with([&] { add_one[1](raw + 1, raw, 32, 32); }, {"'from'", "index 30", "30 elements"}));
  EXPECT_TRUE(fails_with([&] { add_one[1](static_cast<int*>(nullptr), x, 1, 32); }, {"'from'", "0 elements"}));
}

TEST(Interpreter, RunsOnAHostVector) {
  std::vector<int> numbers = counting(5);
  add_one[1](View(numbers), numbers.data(), 5, 8);
  EXPECT_EQ(numbers, counting(5, 1));
}

TL_KERNEL(bump_at, Tensor table) { tl::atomic_add(tl::load(at_fault(table)).to(tl::pointer_type(int32)), 1); }

TEST(Interpreter, APointerMadeFromAnIntegerMustPointIntoAnArray) {
  const Array target(std::vector{7});
  const auto address = reinterpret_cast<std::int64_t>(target.data());
  bump_at[1](Array(std::vector{address}));
  EXPECT_EQ(target.to_vector<int>()[0], 8);
  EXPECT_TRUE(
      fails_at_fault([&] { bump_at[1](Array(std::vector{address + 4})); }, {"atomic_add out of bounds", "no Array"}));
  EXPECT_TRUE(fails_at_fault([&] { bump_at[1](Array(std::vector{address + 1})); }, {"misaligned", "multiple of 4"}));
}

TL_KERNEL(hope, Tensor n) { tl::assume(at_fault(n) > 0); }

TEST(Interpreter, ChecksAssumptions) {
  hope[1](1);
  EXPECT_TRUE(fails_at_fault([] { hope[1](0); }, {"assumption is false", "program (0, 0, 0)"}));
}

TL_KERNEL(wait_for, Tensor arrived, Tensor wanted, Tensor spins) {
  tl::atomic_add(arrived, 1);
  Tensor count = 0;
  TL_WHILE (tl::atomic_add(at_fault(arrived), 0) < wanted) {
    if (spins != tl::none) count += 1;
  }
  if (spins != tl::none) tl::atomic_max(spins, count);
}

TEST(Interpreter, ReportsADeadlock) {
  for (const char* threads : {"1", "3"}) {
    const ScopedEnvironment setting("TEGULA_CPU_THREADS", threads);
    EXPECT_TRUE(
        fails_at_fault([] { wait_for[8](Array::zeros(int32, {1}), 9, tl::none); }, {"deadlock", "program (0, 0, 0)"}));
  }
}

TEST(Interpreter, ManyProgramsMayWaitAndAWaitMayKeepACount) {
  const ScopedEnvironment setting("TEGULA_CPU_THREADS", "1");
  const Array arrived = Array::zeros(int32, {1});
  wait_for[1000](arrived, 1000, tl::none);
  const Array spins = Array::zeros(int32, {1});
  wait_for[8](arrived, 1008, spins);
  EXPECT_EQ(arrived.to_vector<int>()[0], 1008);
  EXPECT_GT(spins.to_vector<int>()[0], 0);
}

TL_KERNEL(wait_a_while, Tensor arrived, Tensor met) {
  tl::atomic_add(arrived, 1);
  for ([[maybe_unused]] auto attempt : tl::range(1'000'000)) {
    TL_IF (tl::atomic_add(arrived, 0) == tl::num_programs(0)) {
      tl::atomic_add(met, 1);
      tl::return_();
    }
  }
}

TEST(Interpreter, AWaitMayBeAForLoop) {
  const Array met = Array::zeros(int32, {1});
  wait_a_while[8](Array::zeros(int32, {1}), met);
  EXPECT_EQ(met.to_vector<int>()[0], 8);
}

TEST(Interpreter, RefusesABadThreadCount) {
  const ScopedEnvironment setting("TEGULA_CPU_THREADS", "many");
  EXPECT_TRUE(fails_with([] { hope[1](1); }, {"TEGULA_CPU_THREADS", "'many'"}));
}

}  // namespace
}  // namespace tegula::test

// Printing, assertions and debug mode's check of offsets.
#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>

#include "tests/dsl/probe.h"
#include "tests/support/backend.h"

namespace tegula::test {
namespace {

using testing::ElementsAre;

/// Sorted, since a GPU prints in any order.
std::vector<std::string> lines_printed_by(const Body& action) {
  testing::internal::CaptureStdout();
  EXPECT_NO_THROW(action());
  std::istringstream text(testing::internal::GetCapturedStdout());
  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  std::ranges::sort(lines);
  return lines;
}

/// A failed check ruins a GPU's context, so there it gets a process of its own.
void expect_stop(const Body& launch, const std::string& words) {
  if (backend() != Backend::gpu) {
    EXPECT_TRUE(fails_at_fault(launch, {words}));
    return;
  }
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto launch_and_exit = [&] {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    const testing::AssertionResult failed = fails_with(launch, {"debug mode"});
    std::puts(failed.message());
    std::fflush(stdout);
    _exit(failed ? 0 : 1);
  };
  EXPECT_EXIT(launch_and_exit(), testing::ExitedWithCode(0), testing::HasSubstr(words));
}

TEST(Printing, EachElementGetsOneLineInTritonsFormat) {
  const auto body = [] {
    const Tensor x = given({int8, {2, 1}, {-3, 4}});
    tl::device_print("a", {x, given(scalar_of(float16, 0.5))});
    tl::device_print("b: ", {x}, {.hex = true});
    tl::device_print("c ", {tl::sum(x) > 0, Tensor(1.0)}, {.hex = true});
    tl::device_print("100%d \"sure\"\\?\n$1");
  };
  EXPECT_THAT(lines_printed_by([&] { run(body); }),
              ElementsAre("$1", "pid (0, 0, 0) 100%d \"sure\"\\?", "pid (0, 0, 0) idx () a: (operand 1) 0.500000",
                          "pid (0, 0, 0) idx () c: (operand 0) 0x1", "pid (0, 0, 0) idx () c: (operand 1) 0x3f800000",
                          "pid (0, 0, 0) idx (0, 0) a: (operand 0) -3", "pid (0, 0, 0) idx (0, 0) b: 0xfd",
                          "pid (0, 0, 0) idx (1, 0) a: (operand 0) 4", "pid (0, 0, 0) idx (1, 0) b: 0x04"));
}

TEST(Printing, IndicesArePaddedAndProgramsNamed) {
  const auto body = [] { tl::device_print("x", {given(filled(uint64, {256}, most(uint64)))}); };
  const std::vector<std::string> lines = lines_printed_by([&] { run({.grid = {1, 2}}, body); });
  ASSERT_EQ(lines.size(), 512);
  EXPECT_EQ(lines[3], "pid (0, 0, 0) idx (  3) x: 18446744073709551615");
  EXPECT_EQ(lines[511], "pid (0, 1, 0) idx (255) x: 18446744073709551615");
  EXPECT_THAT(lines_printed_by([] { trace([] { tl::static_print("50%s"); }); }), ElementsAre("50%s"));
}

/// Launches one program in debug mode or not, waits, and gives the first element of the array.
template <class... A>
int launch(const Kernel& kernel, bool debug, A... arguments) {
  const Array x = to_array(generate(int32, {1024}, [](int i) { return i; }));
  kernel[1](x, arguments..., "debug"_a = debug);
  return x.to_vector<int>()[0];
}

TL_KERNEL(insist, Tensor x, Tensor bad, Tensor n) {
  const Tensor i = offsets({16, 32});
  tl::device_assert(at_fault(tl::load(x + i) != bad), "5% are \"bad\"", i < n);
  tl::store(x, 7);
}

TL_KERNEL(insist_inside, Tensor x, Tensor bad) {
  const auto check = [&](const Tensor& v) {
    TL_IF (v > 9) tl::device_assert(at_fault(v != bad), "inside");
    return v;
  };
  tl::map_elementwise(check, tl::load(x + tl::arange(0, 256)));
}

TEST(Assertions, ActOnlyInDebugModeAndUnderTheirMask) {
  EXPECT_EQ(launch(insist, false, 67, 512), 7);
  EXPECT_EQ(launch(insist, true, 67, 67), 7);
  expect_stop([] { launch(insist, true, 67, 68); },
              "assertion failed in program (0, 0, 0) of insist, element [2, 3]: 5% are \"bad\"");
  EXPECT_EQ(launch(insist_inside, true, 9), 0);
  expect_stop([] { launch(insist_inside, true, 200); }, "of insist_inside: inside");
}

TL_KERNEL(strided, Tensor x, Tensor stride, Tensor n) {
  const Tensor i = tl::arange(0, 4);
  const Tensor rows = at_fault(i * 4 * stride);
  tl::store(x, tl::sum(tl::load(x + rows.to(int64)(tl::all, tl::none) + i + 1, (i < n)(tl::all, tl::none))));
}

TL_KERNEL(creeping, Tensor x, Tensor step, Tensor trips) {
  Tensor place = 0;
  Tensor left = trips;
  TL_WHILE (left > 0) {
    for ([[maybe_unused]] const Tensor& half : tl::range(2)) {
      TL_IF (step > 0) place += at_fault(step);
    }
    left -= 1;
  }
  tl::store(x + place, 7);
}

TL_KERNEL(hashing, Tensor x, Tensor factor) {
  const Tensor h = (tl::arange(0, 4) + 4) * factor;
  const Tensor meant = tl::mul(factor, 4, {.sanitize_overflow = false});
  const Tensor slots = ((h ^ (h >> 7)) & 63) + (h % 9 + 9) % 9 + h.to(uint32) / (1 << 28) + meant;
  tl::store(x + 1 + slots, h);
  tl::store(x, 7);
}

TEST(Overflow, DebugModeStopsAWrappedOffsetEvenIfItLandsInBounds) {
  EXPECT_EQ(launch(strided, true, 1 << 30, 1), 10);
  expect_stop([] { launch(strided, true, 1 << 30, 2); },
              "int32 overflow in program (0, 0, 0) of strided, element [1, ");
  EXPECT_EQ(launch(creeping, false, 1 << 30, 2), 7);
  EXPECT_EQ(launch(creeping, true, 3, 2), 0);
  expect_stop([] { launch(creeping, true, 1 << 30, 2); }, "of creeping: this sum wrapped around");
}

TEST(Overflow, HashesMayWrap) { EXPECT_EQ(launch(hashing, true, 1 << 30), 7); }

TL_KERNEL(far_row, Tensor x, Tensor row, Tensor stride) {
  const Tensor start = at_fault(row * stride);
  tl::store(x + start + ((row * row * row) & 4095), 1);
}

TEST(Overflow, TheInterpreterNamesOneThatLeadsOutOfBounds) {
  if (backend() != Backend::interpreter) GTEST_SKIP() << "a GPU does not check";
  EXPECT_TRUE(fails_at_fault([] { launch(far_row, false, 70000, 40000); },
                             {"store out of bounds", "int32 overflow: this product", "Cast an operand to int64"}));
  const auto overruns = [] { launch(far_row, false, 70001, 1); };  // only the hash wraps
  EXPECT_TRUE(fails_with(overruns, {"store out of bounds"}));
  EXPECT_FALSE(fails_with(overruns, {"overflow"}));
}

}  // namespace
}  // namespace tegula::test

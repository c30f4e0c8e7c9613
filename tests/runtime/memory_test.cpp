// Running out of memory is an ordinary error, after which the process goes on.
#include <llvm/Support/ErrorHandling.h>

#include "tests/runtime/common.h"

namespace tegula::test {
namespace {

TEST(OutOfMemory, LlvmsContainersThrowAsTheStandardOnesDo) {
  EXPECT_THROW(llvm::report_bad_alloc_error("as a SmallVector does"), std::bad_alloc);
}

TEST(OutOfMemory, TuningOnAFullGpuNamesTheArrayAndWorksOnceThereIsRoom) {
  if (backend() != Backend::emulator) GTEST_SKIP() << "only the emulator's memory is all the test's";
  const Kernel kernel = add_one.autotune(three_blocks());
  const Array from(counting(100)), to = Array::zeros(int32, {1 << 20});
  std::optional<Array> filler(std::in_place, uint8, Shape{emulator::memory_bytes - (6 << 20)});
  const int allocations = emulator().counters().live_allocations;
  EXPECT_TRUE(fails_with([&] { kernel[by_block](from, to, 100); }, {"add_one", "a copy of 'to'", "out of memory"}));
  EXPECT_EQ(emulator().counters().live_allocations, allocations);
  EXPECT_EQ(to.slice(0, 100).to_vector<int>(), std::vector(100, 0));

  filler.reset();
  kernel[by_block](from, to, 100);
  EXPECT_EQ(to.slice(0, 100).to_vector<int>(), counting(100, 1));
}

TEST(OutOfMemory, AListenerThatRunsOutAtTheEndOfACompileDoesNotEndTheProcess) {
  if (backend() == Backend::interpreter) GTEST_SKIP() << "the CPU compiles nothing";
  const Array from(counting(100)), to(int32, {100});
  int ends = 0;
  on_event([&](const Event& event) {
    if (event.kind != Event::Kind::compiled) return;
    ++ends;
    throw std::bad_alloc();
  });
  add_one.defaults({})[1](from, to, 100, 128);
  on_event({});
  EXPECT_EQ(ends, 1);
  EXPECT_EQ(to.to_vector<int>(), counting(100, 1));
}

}  // namespace
}  // namespace tegula::test

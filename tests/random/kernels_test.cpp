// The interpreter and a device agree on kernels made up at random. docs/testing.md says how to run more of them.
#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <iostream>

#include "dsl/support/format.h"
#include "tests/random/shrink.h"
#include "tests/random/trial.h"
#include "tests/support/backend.h"
#include "tests/support/seeds.h"

namespace tegula::test::random {
namespace {

/// A bad address leaves a GPU unusable to the process.
bool still_works(Device device) { return try_on(device, Program{}).kind == Verdict::agrees; }

/// Names the seed if the process crashes while this lives.
class CrashNote {
 public:
  explicit CrashNote(int seed) {
    note = sformat("seed {}: crashed\n", seed);
    struct sigaction action {};
    action.sa_handler = [](int) {
      std::ignore = write(STDOUT_FILENO, note.data(), note.size());
      sigaction(SIGSEGV, &before, nullptr);
    };
    sigaction(SIGSEGV, &action, &before);
  }
  CrashNote(const CrashNote&) = delete;
  CrashNote& operator=(const CrashNote&) = delete;
  ~CrashNote() { sigaction(SIGSEGV, &before, nullptr); }

  static inline std::string note;
  static inline struct sigaction before;
};

TEST(RandomKernels, GiveTheInterpretersResults) {
  const Device device = Device::automatic();  // The interpreter is compared with itself, which shows races.
  const char* folder = std::getenv("TEGULA_RANDOM_SAVE");
  const std::vector<int> seeds = random_kernel_seeds(200);
  std::size_t agreed = 0, unfit = 0;
  for (const int seed : seeds) {
    const CrashNote if_it_crashes(seed);
    const Program program = make_up(seed);
    const Verdict verdict = try_on(device, program);
    if (folder && program.is_portable && verdict.kind == Verdict::agrees)
      save(program, sformat("{}/k{}", folder, seed));
    agreed += verdict.kind == Verdict::agrees ? 1 : 0;
    unfit += verdict.kind == Verdict::unfit ? 1 : 0;
    if (verdict.kind == Verdict::agrees || verdict.kind == Verdict::unfit) continue;

    ADD_FAILURE() << "seed " << seed << ": " << verdict.reason;
    const bool can_shrink = verdict.kind != Verdict::invalid && still_works(device);
    const auto has_fault = [&](const Program& smaller) { return try_on(device, smaller).kind == verdict.kind; };
    const Program smallest = can_shrink ? shrink(program, has_fault) : program;
    std::cout << describe(smallest) << try_on(device, smallest).reason << std::endl;
    if (!still_works(device)) break;
  }
  std::cout << agreed << " of " << seeds.size() << " kernels agree, and " << unfit << " do not fit the device.\n";
  EXPECT_LE(unfit, 1 + seeds.size() / 100);
}

TEST(RandomKernels, PassTheVerifierAfterEachPassForOtherArchitectures) {
  if (backend() != Backend::interpreter) GTEST_SKIP() << "it needs no device";
  for (const int seed : random_kernel_seeds(200)) {
    const CrashNote if_it_crashes(seed);
    const int architecture = std::array{75, 80, 89, 90, 120}[seed % 5];
    try {
      EXPECT_THAT(emit(make_up(seed), architecture), testing::HasSubstr("__global__"));
    } catch (const Unfit& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("shared memory")) << "seed " << seed;
    } catch (const std::exception& error) {
      ADD_FAILURE() << "seed " << seed << " for sm_" << architecture << ": " << error.what();
    }
  }
}

TEST(RandomKernels, AFaultIsShrunkToAFewLines) {
  // The fault here is to run and to hold a scan.
  const auto has_fault = [](const Program& program) {
    return source_of(program).find("tl.cumsum") != std::string::npos &&
           try_on(Device::cpu(), program).kind == Verdict::agrees;
  };
  if (backend() != Backend::interpreter) GTEST_SKIP() << "it needs no device";
  int shrunk = 0;
  for (int seed = 0; shrunk < 3; ++seed) {
    const Program program = make_up(seed);
    if (std::ranges::count(source_of(program), '\n') < 60 || !has_fault(program)) continue;
    const Program smallest = shrink(program, has_fault);
    EXPECT_TRUE(has_fault(smallest));
    EXPECT_LE(std::ranges::count(source_of(trimmed(smallest)), '\n'), 10) << describe(smallest);
    ++shrunk;
  }
}

TEST(RandomKernels, ADifferenceIsSeen) {
  if (backend() == Backend::interpreter) GTEST_SKIP() << "the interpreter is the reference";
  const Program program{{{"tl.store(x, tl.extra.cuda.globaltimer())"}}, {{"x", {int64, 1}}}, {}, {}};
  const Verdict verdict = try_on(Device::automatic(), program);
  EXPECT_EQ(verdict.kind, Verdict::differs);
  EXPECT_THAT(verdict.reason, testing::StartsWith("x[0] has the bits"));
}

}  // namespace
}  // namespace tegula::test::random

// The emulator never sees the real prelude or its PTX, so the real NVRTC compiles every source that it was given.
#include <gmock/gmock.h>
#include <tegula/error.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <filesystem>
#include <sstream>
#include <thread>
#include <vector>

#include "runtime/cuda/nvrtc.h"
#include "tests/emulator/files.h"

namespace tegula::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr std::array architectures{75, 80, 86, 89, 90, 100, 120};

struct Job {
  fs::path path;
  std::string source;
  int architecture;
};

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// An older NVRTC lacks the newest ones.
std::vector<int> supported_architectures() {
  std::vector<int> supported;
  for (const int architecture : architectures) {
    try {
      cuda::compile("extern \"C\" __global__ void nothing() {}", "nothing", architecture);
      supported.push_back(architecture);
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), HasSubstr("cannot compile for sm_"));
    }
  }
  return supported;
}

/// Whether the architecture has the instructions that the source was emitted with.
bool can_run(const std::string& source, int architecture) {
  if (contains(source, "wgmma.") || contains(source, "fence.proxy.async") || contains(source, "mbarrier."))
    return architecture == 90;
  if (contains(source, "TL_ADD_VECTOR")) return architecture >= 90;
  if (contains(source, ".row.col.f32.e")) return architecture >= 89;
  return architecture >= 80 || !(contains(source, "mma.sync") || contains(source, "cp.async"));
}

/// Each source goes to one architecture, which its text chooses so that a failure repeats. One whose prelude has a
/// fallback for old GPUs goes to both the oldest and the newest.
std::vector<Job> plan_jobs(const std::vector<int>& supported) {
  std::vector<Job> jobs;
  for (const fs::path& path : fs::directory_iterator(TEGULA_EMITTED_SOURCES)) {
    const std::string source = emulator::read_file(path);
    std::vector<int> able = supported;
    std::erase_if(able, [&](int architecture) { return !can_run(source, architecture); });
    if (able.empty()) {
      ADD_FAILURE() << "this NVRTC has no architecture for " << path;
    } else if (able.size() > 1 && contains(source, "__CUDA_ARCH__")) {
      jobs.push_back({path, source, able.front()});
      jobs.push_back({path, source, able.back()});
    } else {
      // By its number of lines, which does not depend on where the checkout is.
      jobs.push_back({path, source, able[std::ranges::count(source, '\n') % able.size()]});
    }
  }
  return jobs;
}

/// CUDA's precise periodic functions reduce a large angle in an array on the stack, and printf takes its values there.
bool may_use_the_stack(const std::string& source) {
  constexpr std::array users{"::sin", "::cos", "::tan", "::j0", "::j1", "::jn", "::y0", "::y1", "::yn", "printf("};
  return std::ranges::any_of(users, [&](const char* user) { return contains(source, user); });
}

/// The log's warnings, but for one about a kernel's own `x >= 0` on an unsigned x, which a generic kernel may well
/// have.
std::string unexplained_warnings(const std::string& log) {
  std::string warnings;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    const bool warns = contains(line, " warning ") || contains(line, " warning:") || contains(line, "(C75");
    if (warns && !contains(line, "pointless comparison of unsigned integer")) warnings += line + "\n";
  }
  return warnings;
}

void check(const Job& job) {
  SCOPED_TRACE(job.path.string() + " for sm_" + std::to_string(job.architecture));
  std::string log;
  ASSERT_NO_THROW(log = cuda::compile(job.source, job.path.stem(), job.architecture).log);
  EXPECT_EQ(unexplained_warnings(log), "");
  // A random kernel may well hold more values than there are registers.
  if (contains(job.source, " made_up_kernel(")) return;
  EXPECT_THAT(log, HasSubstr(" 0 bytes spill stores"));
  if (!may_use_the_stack(job.source)) {
    EXPECT_THAT(log, HasSubstr(" 0 bytes stack frame"));
  }
}

TEST(RealNvrtc, CompilesEveryEmittedSourceWithNoWarningSpillOrStackFrame) {
  if (!cuda::has_nvrtc()) GTEST_SKIP() << "NVRTC is not installed";
  ASSERT_TRUE(fs::exists(TEGULA_EMITTED_SOURCES)) << "run this through ctest, which runs the emulator's tests first";
  const std::vector<int> supported = supported_architectures();
  ASSERT_FALSE(supported.empty());

  const std::vector<Job> jobs = plan_jobs(supported);
  std::atomic<std::size_t> next = 0;
  std::vector<std::jthread> workers(std::max(std::thread::hardware_concurrency(), 1U));
  for (std::jthread& worker : workers) {
    worker = std::jthread([&] {
      for (std::size_t i = next++; i < jobs.size(); i = next++) check(jobs[i]);
    });
  }
}

}  // namespace
}  // namespace tegula::test

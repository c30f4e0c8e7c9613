// The emulator never sees the real prelude or its PTX, so the real NVRTC compiles every source that it was given.
#include <gmock/gmock.h>
#include <tegula/error.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <thread>
#include <vector>

#include "runtime/cuda/nvrtc.h"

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

std::string read_file(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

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

/// Each source goes to one architecture, which its text chooses so that a failure repeats. One whose prelude has a
/// fallback for old GPUs goes to both the oldest and the newest.
std::vector<Job> plan_jobs(const std::vector<int>& supported) {
  std::vector<Job> jobs;
  for (const fs::path& path : fs::directory_iterator(TEGULA_EMITTED_SOURCES)) {
    const std::string source = read_file(path);
    if (!contains(source, "__CUDA_ARCH__")) {
      // By its number of lines, which does not depend on where the checkout is.
      jobs.push_back({path, source, supported[std::ranges::count(source, '\n') % supported.size()]});
    } else {
      jobs.push_back({path, source, supported.front()});
      jobs.push_back({path, source, supported.back()});
    }
  }
  return jobs;
}

/// CUDA's precise sine and cosine reduce a large angle in an array on the stack.
bool may_use_the_stack(const std::string& source) {
  return contains(source, "tl::sin(") || contains(source, "tl::cos(");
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

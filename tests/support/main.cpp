#include <gtest/gtest.h>
#include <tegula/device.h>
#include <tegula/error.h>

#include <cstdlib>
#include <iostream>
#include <string_view>

#include "tests/support/backend.h"

namespace tegula::test {
namespace {

/// ctest reports this exit status as a skipped test.
constexpr int skipped = 77;

Backend chosen = Backend::interpreter;

class EmulatorResetter : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo&) override { emulator().reset(); }
};

bool choose(std::string_view flag) {
  if (flag == "--backend=interpreter") {
    chosen = Backend::interpreter;
  } else if (flag == "--backend=emulator") {
    chosen = Backend::emulator;
  } else if (flag == "--backend=gpu") {
    chosen = Backend::gpu;
  } else {
    return false;
  }
  return true;
}

int run_tests() {
  setenv("TEGULA_DEVICE", chosen == Backend::interpreter ? "cpu" : "cuda", 1);
  setenv("TEGULA_CACHE_MB", "0", 1);  // a test of the cache gives it a folder of its own
  if (chosen == Backend::emulator) {
    setenv("TEGULA_CUDA_DRIVER", TEGULA_EMULATOR_LIBRARY, 1);
    setenv("TEGULA_NVRTC", TEGULA_EMULATOR_LIBRARY, 1);
    testing::UnitTest::GetInstance()->listeners().Append(new EmulatorResetter);
  }
  if (chosen == Backend::gpu) {
    try {
      Device::cuda();
    } catch (const Error& error) {
      std::cout << "Skipped: " << error.what() << "\n";
      return skipped;
    }
  }
  const int status = RUN_ALL_TESTS();
  const auto& tests = *testing::UnitTest::GetInstance();
  return status == 0 && tests.skipped_test_count() > 0 && tests.successful_test_count() == 0 ? skipped : status;
}

}  // namespace

Backend backend() { return chosen; }

ScopedEnvironment::ScopedEnvironment(const char* name, const char* value) : name_(name) {
  if (const char* previous = std::getenv(name)) previous_ = previous;
  setenv(name, value, 1);
}

ScopedEnvironment::~ScopedEnvironment() {
  if (previous_) {
    setenv(name_, previous_->c_str(), 1);
  } else {
    unsetenv(name_);
  }
}

}  // namespace tegula::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  for (int i = 1; i < argc; ++i) {
    if (tegula::test::choose(argv[i]) || std::string_view(argv[i]) == "--help") continue;
    std::cerr << "Unknown argument " << argv[i] << ". Give --backend=interpreter|emulator|gpu or GoogleTest's flags.\n";
    return 2;
  }
  return tegula::test::run_tests();
}

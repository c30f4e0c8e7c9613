// Runs hand-written CUDA C on the emulator through the driver's interface, with nothing of Tegula in between.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "tests/support/backend.h"
#include "tests/support/emulator_api.h"
#include "tests/support/errors.h"

namespace tegula::test {

inline constexpr cuda::Status illegal_address = 700;
inline constexpr cuda::Status illegal_instruction = 715;
inline constexpr cuda::Status misaligned_address = 716;
inline constexpr cuda::Status launch_failed = 719;

struct LaunchShape {
  unsigned programs = 1;
  unsigned threads = 64;
  unsigned shared_bytes = 256;
  cuda::StreamHandle stream = nullptr;
};

/// Has a current context, and `words` words of zeroed device memory.
class HandWritten : public testing::Test {
 protected:
  explicit HandWritten(unsigned memory_words = 256) : words(memory_words) {}

  void SetUp() override;
  void TearDown() override;

  /// A kernel in the emitter's form. The body has `u32* x`, the device memory; `u32* s`, the shared memory; `u32 t`,
  /// the thread's number; and registers `u32 v[4]`. Its first line is body.cpp:1. `instances` are more lines such as
  /// TL_LOAD(...).
  static std::string source_of(std::string_view body, std::string_view instances = {});
  cuda::KernelHandle build(std::string_view body, std::string_view instances = {}, const char* option = nullptr);
  cuda::Status launch(cuda::KernelHandle kernel, const LaunchShape& shape = {});
  std::vector<unsigned> read_memory() const;

  /// Whether the status is this one, and the driver explains it in these words.
  testing::AssertionResult is_error(cuda::Status status, cuda::Status expected, Words explanation) const;

  const unsigned words;
  const cuda::EmulatorApi& api = emulator_api();
  cuda::ContextHandle context = nullptr;
  cuda::Address memory = 0;
};

}  // namespace tegula::test

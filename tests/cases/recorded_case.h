// One launch that Triton made, with its results. README.md describes the recordings.
#pragma once

#include <gtest/gtest.h>
#include <tegula/kernel.h>

#include <filesystem>

#include "tools/formats/safetensors.h"

namespace tegula::test {

class RecordedCase {
 public:
  explicit RecordedCase(const std::filesystem::path& path);

  /// FILE:KERNEL.
  const std::string& kernel() const { return recording_.metadata.at("kernel"); }
  /// Repeats the launch, and expects what Triton gave.
  void expect_results_of(const Kernel& kernel) const;

 private:
  tools::Safetensors recording_;
};

/// The names of the files, without their endings. None if the folder is missing, which GoogleTest reports as a failure.
std::vector<std::string> case_names(const std::filesystem::path& folder);

/// The parameter, as far as a test's name may hold it.
std::string name_of_test(const testing::TestParamInfo<std::string>& each);

}  // namespace tegula::test

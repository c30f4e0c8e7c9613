#pragma once

#include <gmock/gmock.h>
#include <tegula/load.h>

#include <filesystem>
#include <string>
#include <vector>

#include "tests/dsl/probe.h"

namespace tegula::test {

/// Two lines, so that the text after them starts on line 3.
inline const std::string imports = "import triton\nimport triton.language as tl\n";

/// The `repr` of an expression after the host code, or else the whole error.
std::string value_after(const std::string& code, const std::string& expression);

/// Launches one program of the kernel `k(out, ...)`, and gives the int32s of `out`, which start as -1.
std::vector<int> results_of(const Kernel& kernel, int count, std::vector<NamedArgument> arguments = {});
/// The same for source, which gets the usual imports.
std::vector<int> results_of(const std::string& source, int count, std::vector<NamedArgument> arguments = {});

/// Gives a test an empty folder.
class InFolder : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override { std::filesystem::remove_all(root); }

  /// Gives the file's whole path.
  std::string put(const std::string& name, const std::string& text) const;

  std::filesystem::path root;
};

}  // namespace tegula::test

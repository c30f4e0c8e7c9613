#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tools/formats/host_tensor.h"
#include "tools/formats/input_file.h"

namespace tegula::tools {

using testing::HasSubstr;
using testing::StartsWith;

struct Outcome {
  int code;
  std::string out;
  std::string err;
};

/// Runs a test in an empty folder of its own. If it turns the cache on, that is in ../cache.
class Sandbox : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  static void put(const std::string& name, std::string_view bytes);
  static std::string get(const std::string& name);
  /// The names in the folder, hidden ones too.
  static std::set<std::string> files();
  /// A file named "sample" with these bytes.
  static InputFile open(std::string_view bytes);

  /// Runs a line of shell in which `tegula` is the program. The variable TEGULA_PROGRAM may name another copy of it.
  static Outcome shell(std::string_view line);
  /// Expects the line to exit with this code, after printing nothing but one line of error with these words.
  static void expect_refusal(std::string_view line, int code, std::string_view words);

 private:
  std::filesystem::path root_;
  std::filesystem::path previous_;
};

/// The message of the Error that `action` throws.
std::string error_of(const std::function<void()>& action);

template <class T>
std::vector<T> elements(const HostTensor& tensor) {
  return {tensor.as<T>().begin(), tensor.as<T>().end()};
}

}  // namespace tegula::tools

// The manual's blocks, under the names that extract.cmake gives them, and comparing the output that they show.
#pragma once

#include <filesystem>
#include <regex>
#include <string>

#include "tests/tools/sandbox.h"

namespace tegula::test {

class Manual : public tools::Sandbox {
 protected:
  /// Gives the test's folder the checkout's files that the manual speaks of.
  void SetUp() override {
    Sandbox::SetUp();
    for (const char* folder : {"bench", "examples", "include", "tools"}) {
      std::filesystem::create_directory_symlink(std::filesystem::path(TEGULA_SOURCE) / folder, folder);
    }
    std::filesystem::create_directory_symlink(TEGULA_BUILD, "build");
  }

  static std::string block(const std::string& name) { return get(std::filesystem::path(TEGULA_BLOCKS) / name); }

  /// Whether the output is what the manual shows, in which a line of "..." stands for any lines.
  static testing::AssertionResult is_shown(const std::string& output, const std::string& shown) {
    const std::string literal = std::regex_replace(shown, std::regex(R"([^\w\s])"), R"(\$&)");
    const std::string pattern = std::regex_replace(literal, std::regex(R"((^|\n)((\\\.){3}\n)+)"), "$1(.*\n)*");
    const std::string trimmed = std::regex_replace(output, std::regex(" +\n"), "\n");
    if (std::regex_match(trimmed, std::regex(pattern))) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "The manual shows\n" << shown << "but the output is\n" << output;
  }
};

}  // namespace tegula::test

#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>

#include "tests/support/backend.h"

namespace tegula::test {

/// Turns the cache on, in a new folder, for as long as it lives.
class FreshCache {
 public:
  ~FreshCache() { std::filesystem::remove_all(folder); }

  const std::string folder = make_folder();

 private:
  static std::string make_folder() {
    std::string pattern = testing::TempDir() + "tegula-XXXXXX";
    if (!mkdtemp(pattern.data())) throw std::runtime_error("cannot make " + pattern);
    return pattern;
  }

  ScopedEnvironment place_{"TEGULA_CACHE_DIR", folder.c_str()};
  ScopedEnvironment size_{"TEGULA_CACHE_MB", "64"};
};

}  // namespace tegula::test

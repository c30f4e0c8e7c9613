#pragma once

#include <cstdlib>
#include <numeric>
#include <string>
#include <vector>

namespace tegula::test {

/// The seeds of the kernels to make up: TEGULA_RANDOM_KERNELS of them, from TEGULA_RANDOM_FIRST on.
inline std::vector<int> random_kernel_seeds(int default_count) {
  const auto setting = [](const char* name, int otherwise) {
    const char* asked = std::getenv(name);
    return asked ? std::stoi(asked) : otherwise;
  };
  std::vector<int> seeds(setting("TEGULA_RANDOM_KERNELS", default_count));
  std::iota(seeds.begin(), seeds.end(), setting("TEGULA_RANDOM_FIRST", 0));
  return seeds;
}

}  // namespace tegula::test

// The cache that keeps compiled kernels and tuning results from one process to the next.
#pragma once

#include <tegula/error.h>

#include <cstddef>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace tegula {

/// What a cache or a bundle holds for the kernels of one name on one architecture.
struct StoredKernel {
  std::string name;
  /// 90 for sm_90.
  int architecture = 0;
  /// How many compiled forms and tuning results there are.
  std::size_t variants = 0;
  std::size_t tunings = 0;
};

/// The state of the cache.
struct CacheInfo {
  /// Empty if there is none.
  std::string folder;
  /// Why new entries are not saved in the folder, or else why some that are there cannot be used. Empty if all is well.
  std::string problem;
  /// What its entries take, and the cap that TEGULA_CACHE_MB sets.
  std::size_t bytes = 0;
  std::size_t max_bytes = 0;
  std::vector<StoredKernel> kernels;
};

/// Reads every entry of the cache that the environment names.
CacheInfo cache_info();

/// Removes the cache's entries, and nothing else from its folder. Kernels that are loaded stay so.
void clear_cache();

}  // namespace tegula
#pragma GCC visibility pop

// Also opens the stored cache: compiled kernels with plans of versions 1 and 2, and a tuning result.
#include <tegula/cache.h>

#include "check.h"

int main() {
  const std::string folder = use_stored_cache();
  const tegula::CacheInfo cache = tegula::cache_info();
  CHECK(cache.folder == folder && cache.problem.empty() && cache.bytes > 0 && cache.max_bytes == 64 << 20);
  std::string held;
  for (const tegula::StoredKernel& kernel : cache.kernels) {
    CHECK(kernel.architecture == 90);
    held += kernel.name + " " + std::to_string(kernel.variants) + " " + std::to_string(kernel.tunings) + ";";
  }
  check(held == "product 1 0;scale 2 1;tall 1 0;", held);

  write_file(folder + "/notes", "mine");
  tegula::clear_cache();
  CHECK(tegula::cache_info().kernels.empty() && read_file(folder + "/notes") == "mine");
}

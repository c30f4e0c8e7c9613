// The commands `cache` and `bundle`.
#include <tegula/bundle.h>
#include <tegula/cache.h>

#include "dsl/support/format.h"
#include "tools/commands/commands.h"

namespace tegula::tools {
namespace {

std::string describe(const std::vector<StoredKernel>& kernels) {
  if (kernels.empty()) return "no kernels\n";
  std::vector<std::vector<std::string>> rows = {{"kernel", "architecture", "variants", "tunings"}};
  for (const StoredKernel& kernel : kernels) {
    rows.push_back({kernel.name, sformat("sm_{}", kernel.architecture), std::to_string(kernel.variants),
                    std::to_string(kernel.tunings)});
  }
  return tabulate(rows);
}

double mebibytes(std::size_t bytes) { return static_cast<double>(bytes) / (1 << 20); }

}  // namespace

void show_cache() {
  const CacheInfo cache = cache_info();
  print(sformat("folder: {}\n", cache.folder.empty() ? "none" : cache.folder));
  print(sformat("size: {:.2f} of {:.10g} MiB\n", mebibytes(cache.bytes), mebibytes(cache.max_bytes)));
  if (!cache.problem.empty()) print(sformat("problem: {}\n", cache.problem));
  print("\n" + describe(cache.kernels));
}

void empty_cache() {
  const CacheInfo cache = cache_info();
  clear_cache();
  print(cache.folder.empty() ? sformat("nothing was cleared: {}\n", cache.problem)
                             : sformat("cleared {:.2f} MiB from {}\n", mebibytes(cache.bytes), cache.folder));
}

void pack_bundle(const PackOptions& options) { print(describe(save_bundle(options.out, {options.kernels}))); }

void list_bundle(const std::string& path) { print(describe(load_bundle(path))); }

}  // namespace tegula::tools

// Whatever an entry of the cache holds, it is used or passed over without an error, and packs into a sound bundle.
#include <tegula/bundle.h>
#include <tegula/cache.h>

#include <cstdlib>

#include "dsl/support/format.h"
#include "runtime/store/cache.h"
#include "runtime/store/folder.h"
#include "tests/fuzz/archives.h"

namespace tegula::fuzz {
namespace {

using namespace store;

const std::string key(32, 'a');
const MadeInputs made([] { return sample_archives(key); });

void try_packing(const Archive& entry) {
  const std::string path = scratch_path("bundle");
  const auto needs_compiling = [](const StoredVariant& variant) { return variant.cubin.empty(); };
  try {
    save_bundle(path);
  } catch (const Error&) {
    const bool is_empty = entry.variants.empty() && entry.tunings.empty();
    return ensure(is_empty || std::ranges::any_of(entry.variants, needs_compiling), "a sound entry is packed");
  }
  ensure(std::ranges::none_of(decode(read_file(path)).variants, needs_compiling), "a bundle has only cubins");
}

void try_reading(std::string_view input) {
  const std::string folder = scratch_path("cache");
  setenv("TEGULA_CACHE_DIR", folder.c_str(), 1);
  setenv("TEGULA_CACHE_MB", "1", 1);
  setenv("TEGULA_NVRTC", scratch_path("absent").c_str(), 1);  // it is not what is being fuzzed
  ensure(Folder(folder).write(key, JsonInput(input).as_archive()), "the entry is written");

  const std::optional<Archive> entry = find_cached(key);
  ensure(cache_info().problem.empty() == entry.has_value(), "an entry is reported if it is not used");
  if (entry) try_packing(*entry);
  ensure(Folder(folder).trim(0) == 0, "any entry can be evicted");
}

}  // namespace
}  // namespace tegula::fuzz

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tegula::fuzz::try_reading(tegula::fuzz::as_text(data, size));
  return 0;
}

// Packing the cache into a bundle.
#include <llvm/ADT/STLExtras.h>
#include <tegula/bundle.h>
#include <unistd.h>

#include <set>

#include "dsl/support/format.h"
#include "runtime/cuda/nvrtc.h"
#include "runtime/events.h"
#include "runtime/parallel.h"
#include "runtime/store/cache.h"
#include "runtime/store/census.h"
#include "runtime/store/draft.h"
#include "runtime/store/format.h"

namespace tegula {
namespace store {
namespace {

auto key_of(const StoredVariant& v) {
  return std::tuple(v.kernel, v.identity, v.signature, v.architecture, v.assumptions, v.plan.sliced);
}

auto key_of(const StoredTuning& t) { return std::tuple(t.kernel, t.identity, t.key, t.architecture, t.gpu); }

/// The last that was added of each key, in an order that does not depend on when that was.
template <class Stored>
class Newest {
 public:
  void add(Stored& stored) { by_key_.insert_or_assign(key_of(stored), std::move(stored)); }

  std::vector<Stored> take() {
    std::vector<Stored> all;
    for (auto& entry : by_key_) all.push_back(std::move(entry.second));
    return all;
  }

 private:
  std::map<decltype(key_of(std::declval<Stored>())), Stored> by_key_;
};

[[noreturn]] void fail_as_empty() {
  const CacheInfo cache = cache_info();
  if (cache.folder.empty()) fail("there is nothing to pack: {}", cache.problem);
  fail("there is nothing to pack: the cache in {} is empty. Launch or warm up the kernels on a GPU first",
       cache.folder);
}

Archive gather(const std::vector<std::string>& names) {
  std::set<std::string> cached;
  Newest<StoredVariant> variants;
  Newest<StoredTuning> tunings;
  const auto pick = [&](auto& from, auto& into) {
    for (auto& stored : from) {
      cached.insert(stored.kernel);
      if (names.empty() || llvm::is_contained(names, stored.kernel)) into.add(stored);
    }
  };
  const std::string skipped = for_each_cached([&](Archive entry) {
    pick(entry.variants, variants);
    pick(entry.tunings, tunings);
  });
  if (cached.empty()) skipped.empty() ? fail_as_empty() : fail("there is nothing to pack, and {}", skipped);
  if (!skipped.empty()) announce({.kind = Event::Kind::warning, .detail = "the bundle may lack kernels: " + skipped});
  for (const std::string& name : names) {
    if (!cached.contains(name)) fail("the cache has no kernel named '{}', only {}", name, joined(cached));
  }
  return {variants.take(), tunings.take()};
}

void compile(StoredVariant& variant) try {
  const Activity activity({Event::Kind::compiling, variant.kernel, variant.signature}, Event::Kind::compiled);
  variant.cubin = cuda::compile(variant.source, variant.plan.symbol, variant.architecture).cubin;
} catch (const Error& error) {
  fail("cannot compile the unspecialised variant of {}({}) for the bundle: {}", variant.kernel, variant.signature,
       error.what());
}

void replace_sources_by_cubins(std::vector<StoredVariant>& variants) {
  in_parallel(variants.size(), [&](std::size_t i) {
    if (variants[i].cubin.empty()) compile(variants[i]);
    variants[i].source.clear();
  });
}

/// The file that the bundle will be. A link is followed, and nothing but a regular file is replaced.
fs::path destination(const std::string& path) {
  if (path.empty()) fail("cannot write a bundle to an empty path");
  const fs::file_status status = fs::status(path);
  if (fs::is_regular_file(status)) return fs::canonical(path);
  if (!fs::exists(status)) return path;
  fail("cannot write the bundle '{}': it is {}", path, fs::is_directory(status) ? "a folder" : "not a regular file");
}

void write_bundle(const fs::path& file, std::string_view bytes) {
  try {
    decode(bytes);  // nothing is shipped that could not be loaded
  } catch (const Error& excess) {
    fail("cannot write the bundle '{}', since {}. Pack fewer kernels in each", file.string(), excess.what());
  }
  Draft draft(file);
  draft.file().write(bytes);
  checked(fsync(draft.file().descriptor()));
  draft.commit();
}

}  // namespace
}  // namespace store

std::vector<StoredKernel> save_bundle(const std::string& path, const BundleOptions& options) try {
  const store::fs::path file = store::destination(path);
  store::Archive bundle = store::gather(options.kernels);
  store::replace_sources_by_cubins(bundle.variants);
  store::write_bundle(file, store::encode(bundle));
  return store::Census().add(bundle).kernels();
} catch (const std::system_error& error) {
  fail("cannot write the bundle '{}': {}", path, error.code().message());
}

}  // namespace tegula

#include "runtime/store/bundles.h"

#include <fcntl.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <tegula/bundle.h>

#include <atomic>
#include <list>
#include <mutex>

#include "dsl/support/format.h"
#include "runtime/store/census.h"
#include "runtime/store/files.h"
#include "runtime/store/format.h"
#include "runtime/store/settings.h"

namespace tegula::store {
namespace {

using codegen::Specialization;

enum class Compiling { as_the_environment_says, allowed, forbidden };

constinit std::atomic<Compiling> compiling = Compiling::as_the_environment_says;
constinit std::atomic<unsigned> changes = 0;

bool serves(const StoredVariant& variant, const StoredVariant& wanted) {
  const auto holds = [](Specialization assumed, Specialization known) {
    return assumed == Specialization::none || assumed == known;
  };
  return (variant.plan.sliced || !wanted.plan.sliced) &&
         std::ranges::equal(variant.assumptions, wanted.assumptions, holds);
}

/// The greater, the faster.
auto specialisation(const StoredVariant& variant) {
  return std::pair(-llvm::count(variant.assumptions, Specialization::none), !variant.plan.sliced);
}

/// What all the bundles hold. Nothing is ever removed or replaced, so pointers into it stay good.
class Shelf {
 public:
  void add(Archive bundle) {
    const std::lock_guard lock(mutex_);
    for (StoredVariant& variant : bundle.variants) {
      std::list<StoredVariant>& siblings = variants_[key_of(variant)];
      const auto is_same = [&](const StoredVariant& other) { return serves(other, variant) && serves(variant, other); };
      if (llvm::none_of(siblings, is_same)) siblings.push_back(std::move(variant));
    }
    for (StoredTuning& tuning : bundle.tunings) tunings_.try_emplace(key_of(tuning), std::move(tuning));
    is_empty_ = false;
    ++changes;
  }

  const StoredVariant* find(const StoredVariant& wanted) {
    const std::lock_guard lock(mutex_);
    const auto siblings = variants_.find(key_of(wanted));
    if (siblings == variants_.end()) return nullptr;
    const StoredVariant* best = nullptr;
    for (const StoredVariant& variant : siblings->second) {
      if (serves(variant, wanted) && (!best || specialisation(variant) > specialisation(*best))) best = &variant;
    }
    return best;
  }

  const StoredTuning* find(const StoredTuning& wanted) {
    const std::lock_guard lock(mutex_);
    const auto found = tunings_.find(key_of(wanted));
    return found == tunings_.end() ? nullptr : &found->second;
  }

  bool is_empty() const { return is_empty_; }

 private:
  using VariantKey = std::tuple<std::string, std::string, int>;
  using TuningKey = std::tuple<std::string, std::string, int, std::string>;

  static VariantKey key_of(const StoredVariant& v) { return {v.identity, v.signature, v.architecture}; }
  static TuningKey key_of(const StoredTuning& t) { return {t.identity, t.key, t.architecture, t.gpu}; }

  std::mutex mutex_;
  std::map<VariantKey, std::list<StoredVariant>> variants_;
  std::map<TuningKey, StoredTuning> tunings_;
  std::atomic<bool> is_empty_ = true;
};

Shelf& shelf() {
  static auto* const only = new Shelf;  // never destroyed: static objects may launch at exit
  return *only;
}

std::string read_file(const std::string& path) try {
  const File file(path, O_RDONLY);
  const struct stat status = file.status();
  if (!S_ISREG(status.st_mode)) fail("it is {}", S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
  check_header(file.read(header_bytes));  // before reading what may be gigabytes of something else
  return file.read(status.st_size);
} catch (const std::system_error& error) {
  throw Error(error.code().message());
}

/// `name` is for the error.
Archive read_bundle(const std::string& name, const auto& get_bytes) try {
  Archive bundle = decode(get_bytes());
  for (const StoredVariant& variant : bundle.variants) {
    if (variant.cubin.empty()) fail("it is damaged: a variant of {} has no cubin", variant.kernel);
  }
  return bundle;
} catch (const Error& error) {
  fail("cannot load the bundle {}: {}", name, error.what());
}

std::vector<StoredKernel> shelve(Archive bundle) {
  std::vector<StoredKernel> kernels = Census().add(bundle).kernels();
  shelf().add(std::move(bundle));
  return kernels;
}

/// The shelf, once TEGULA_BUNDLE's files are on it. If one is bad none is loaded, and the next call tries again.
Shelf& stocked_shelf() {
  const char* paths = std::getenv("TEGULA_BUNDLE");
  if (!paths || !*paths) return shelf();
  struct Loaded {
    std::mutex mutex;
    std::string paths;
  };
  static auto* const loaded = new Loaded;
  const std::lock_guard lock(loaded->mutex);
  if (loaded->paths == paths) return shelf();

  llvm::SmallVector<llvm::StringRef> names;
  llvm::SplitString(paths, names, ":");
  std::vector<Archive> bundles;
  for (const llvm::StringRef name : names) {
    const std::string path = name.str();
    bundles.push_back(read_bundle(sformat("'{}', which TEGULA_BUNDLE names", path), [&] { return read_file(path); }));
  }
  for (Archive& bundle : bundles) shelf().add(std::move(bundle));
  loaded->paths = paths;
  return shelf();
}

}  // namespace

const StoredVariant* find_bundled(const StoredVariant& wanted) { return stocked_shelf().find(wanted); }

const StoredTuning* find_bundled(const StoredTuning& wanted) { return stocked_shelf().find(wanted); }

bool has_bundles() { return !shelf().is_empty() || !stocked_shelf().is_empty(); }

bool may_compile() {
  const Compiling chosen = compiling;
  return chosen == Compiling::as_the_environment_says ? !is_compiling_forbidden() : chosen == Compiling::allowed;
}

unsigned revision() { return changes; }

}  // namespace tegula::store

namespace tegula {

std::vector<StoredKernel> load_bundle(const std::string& path) {
  return store::shelve(store::read_bundle(sformat("'{}'", path), [&] { return store::read_file(path); }));
}

std::vector<StoredKernel> load_bundle(std::span<const std::byte> bytes) {
  const std::string_view view(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return store::shelve(store::read_bundle("in memory", [&] { return view; }));
}

void allow_compiling(bool allowed) {
  store::compiling = allowed ? store::Compiling::allowed : store::Compiling::forbidden;
  ++store::changes;
}

}  // namespace tegula

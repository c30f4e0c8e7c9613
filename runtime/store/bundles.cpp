#include "runtime/store/bundles.h"

#include <fcntl.h>
#include <llvm/ADT/StringExtras.h>
#include <tegula/bundle.h>

#include <atomic>
#include <mutex>

#include "dsl/support/format.h"
#include "runtime/environment.h"
#include "runtime/store/census.h"
#include "runtime/store/files.h"
#include "runtime/store/format.h"
#include "runtime/store/shelf.h"

namespace tegula::store {
namespace {

enum class Compiling { as_the_environment_says, allowed, forbidden };

constinit std::atomic<Compiling> compiling = Compiling::as_the_environment_says;
constinit std::atomic<unsigned> changes = 0;
constinit std::atomic<bool> has_loaded = false;

Shelf& shelf() {
  static auto* const only = new Shelf;  // never destroyed: static objects may launch at exit
  return *only;
}

void add_to_shelf(Archive bundle) {
  shelf().add(std::move(bundle));
  has_loaded = true;
  ++changes;
}

std::string read_file(const std::string& path) try {
  const File file(path, O_RDONLY);
  const struct stat status = file.status();
  if (!S_ISREG(status.st_mode)) fail("it is {}", S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
  check_header(file.read(header_bytes), status.st_size);  // before reading what may be gigabytes of something else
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
  add_to_shelf(std::move(bundle));
  return kernels;
}

/// The shelf, once TEGULA_BUNDLE's files are on it. If one is bad none is loaded, and the next call tries again.
Shelf& stocked_shelf() {
  const std::string_view paths = environment("TEGULA_BUNDLE");
  if (paths.empty()) return shelf();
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
  for (Archive& bundle : bundles) add_to_shelf(std::move(bundle));
  loaded->paths = paths;
  return shelf();
}

}  // namespace

const StoredVariant* find_bundled(const StoredVariant& wanted) { return stocked_shelf().find(wanted); }

const StoredTuning* find_bundled(const StoredTuning& wanted) { return stocked_shelf().find(wanted); }

bool has_bundles() {
  if (!has_loaded) stocked_shelf();
  return has_loaded;
}

bool may_compile() {
  const Compiling chosen = compiling;
  return chosen == Compiling::as_the_environment_says ? !is_switched_on("TEGULA_NO_COMPILE")
                                                      : chosen == Compiling::allowed;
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

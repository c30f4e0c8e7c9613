#include "runtime/store/cache.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <mutex>
#include <utility>

#include "dsl/support/format.h"
#include "runtime/events.h"
#include "runtime/store/census.h"
#include "runtime/store/folder.h"
#include "runtime/store/format.h"
#include "runtime/store/settings.h"
#include "runtime/store/spill.h"

namespace tegula::store {
namespace {

constexpr std::size_t max_memory_bytes = 256 << 20;
constexpr const char* homeless =
    "there is no home folder, and neither TEGULA_CACHE_DIR nor XDG_CACHE_HOME names another";
constexpr const char* unusable_entries =
    "{} of the entries in {} cannot be used: they are damaged or of a later format, or another user owns them or may "
    "write them";

std::optional<Archive> decode_entry(const std::optional<std::string>& bytes, const std::string& key) try {
  return bytes ? std::optional(decode(*bytes, key)) : std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

/// A folder, and in memory the entries that it would not take. The mutex is never held while the disk is used.
class Cache {
 public:
  /// With an empty path, there is only the memory.
  explicit Cache(const std::string& path) : path_(path) {
    if (!path.empty()) folder_.emplace(path);
  }

  std::optional<Archive> find(const std::string& key) {
    std::optional<std::string> bytes = spill_.read(key, true);
    if (!bytes && folder_) bytes = folder_->use(key);
    return decode_entry(bytes, key);
  }

  void keep(const std::string& key, std::string bytes, std::size_t max_bytes) {
    if (bytes.size() > std::min(max_bytes, max_entry_bytes)) return;
    try {
      if (!folder_) {
        warn(homeless);
      } else if (folder_->write(key, bytes)) {
        return note_written(key, bytes.size(), max_bytes);
      }
    } catch (const std::system_error& error) {
      warn(cannot_write(error.code()));
    }
    spill_.write(key, std::move(bytes), std::min(max_bytes, max_memory_bytes));
  }

  struct Survey {
    /// With the unusable entries'.
    std::size_t bytes = 0;
    std::string problem;
  };

  Survey for_each(const std::function<void(Archive)>& visit) {
    std::size_t total = 0, unusable = 0;
    for (const Folder::Entry& entry : entries()) {
      total += entry.bytes;
      std::optional<std::string> bytes = spill_.read(entry.key, false);
      if (!bytes && folder_) bytes = folder_->peek(entry.key);
      if (std::optional<Archive> archive = decode_entry(bytes, entry.key)) {
        visit(std::move(*archive));
      } else if (folder_ && folder_->has(entry.key)) {  // it has not merely been evicted since
        ++unusable;
      }
    }
    return {total, unusable == 0 ? "" : sformat(unusable_entries, unusable, path_)};
  }

  CacheInfo describe(std::size_t max_bytes) {
    Census census;
    const Survey survey = for_each([&](const Archive& entry) { census.add(entry); });
    const std::string in_writing = problem();
    return {path_, in_writing.empty() ? survey.problem : in_writing, survey.bytes, max_bytes, census.kernels()};
  }

  void clear() {
    spill_.clear();
    if (folder_) folder_->clear();
  }

 private:
  std::string cannot_write(std::error_code error) const {
    return sformat("cannot write to {}: {}", path_, error.message());
  }

  std::string problem() {
    if (!folder_) return homeless;
    if (const std::error_code error = folder_->obstacle()) return cannot_write(error);
    const std::lock_guard lock(mutex_);
    return last_problem_;
  }

  void warn(const std::string& problem) {
    {
      const std::lock_guard lock(mutex_);
      last_problem_ = problem;
      if (std::exchange(has_warned_, true)) return;
    }
    announce({.kind = Event::Kind::warning, .detail = "the cache keeps new kernels in memory only: " + problem});
  }

  /// Measures the folder at the first write, and again when this process may have filled it or has written a
  /// sixteenth of the cap, since others write there too.
  void note_written(const std::string& key, std::size_t bytes, std::size_t max_bytes) {
    spill_.remove(key);
    std::unique_lock lock(mutex_);
    last_problem_.clear();
    unmeasured_ += bytes;
    if (measured_ && unmeasured_ <= max_bytes / 16 && *measured_ + unmeasured_ <= max_bytes) return;
    unmeasured_ = 0;
    lock.unlock();
    const std::size_t measured = folder_->trim(max_bytes);
    lock.lock();
    measured_ = measured;
  }

  std::vector<Folder::Entry> entries() {
    std::vector<Folder::Entry> all = spill_.entries_over(folder_ ? folder_->entries() : std::vector<Folder::Entry>());
    llvm::sort(all,
               [](const auto& a, const auto& b) { return std::tie(a.written, a.key) < std::tie(b.written, b.key); });
    return all;
  }

  const std::string path_;
  std::optional<Folder> folder_;
  Spill spill_;

  std::mutex mutex_;
  std::optional<std::size_t> measured_;
  std::size_t unmeasured_ = 0;
  std::string last_problem_;
  bool has_warned_ = false;
};

/// The cache that the environment names now.
Cache& current_cache() {
  struct Caches {
    std::mutex mutex;
    std::map<std::string, Cache> by_path;
  };
  static auto* const caches = new Caches;  // never destroyed: static objects may launch at exit
  const std::string path = cache_folder();
  const std::lock_guard lock(caches->mutex);
  return caches->by_path.try_emplace(path, path).first->second;
}

}  // namespace

bool is_caching() { return max_cache_bytes() > 0; }

std::optional<Archive> find_cached(const std::string& key) {
  return is_caching() ? current_cache().find(key) : std::nullopt;
}

void keep_cached(const std::string& key, const Archive& entry) {
  if (is_caching()) current_cache().keep(key, encode(entry, key), max_cache_bytes());
}

std::string for_each_cached(const std::function<void(Archive)>& visit) {
  return is_caching() ? current_cache().for_each(visit).problem : "";
}

}  // namespace tegula::store

namespace tegula {

CacheInfo cache_info() {
  if (!store::is_caching()) return {"", "TEGULA_CACHE_MB=0 turns the cache off", 0, 0, {}};
  return store::current_cache().describe(store::max_cache_bytes());
}

void clear_cache() {
  if (store::is_caching()) store::current_cache().clear();
}

}  // namespace tegula

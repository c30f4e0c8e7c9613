#include "runtime/store/folder.h"

#include <fcntl.h>
#include <llvm/ADT/STLExtras.h>
#include <unistd.h>

#include "dsl/support/format.h"
#include "runtime/store/draft.h"
#include "runtime/store/format.h"

namespace tegula::store {
namespace {

constexpr std::string_view entry_suffix = ".tegula-cache";
constexpr std::size_t key_digits = 32;
constexpr int write_attempts = 32;
constexpr std::chrono::hours abandoned_after{1};
/// Only a use counts as one, so reading leaves the time of access alone.
constexpr int reading = O_RDONLY | O_NOFOLLOW | O_NOATIME;

bool is_key(std::string_view text) {
  return text.size() == key_digits && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

Time time_of(timespec time) {
  return Time(std::chrono::duration_cast<Time::duration>(std::chrono::seconds(time.tv_sec) +
                                                         std::chrono::nanoseconds(time.tv_nsec)));
}

bool has_vanished(std::error_code error) { return error.value() == ENOENT || error.value() == ESTALE; }

/// Makes a folder and those above it, for the owner alone. One that exists keeps its permissions.
void make_folders(const fs::path& path) {
  if (!path.has_relative_path() || fs::exists(path)) return;
  make_folders(path.parent_path());
  if (mkdir(path.c_str(), 0700) == 0) {
    chmod(path.c_str(), 0700);
  } else if (errno != EEXIST) {
    throw std::system_error(errno, std::generic_category());
  }
}

/// It is not synchronised: an entry that a crash of the machine damages is only built again.
void write_entry(const fs::path& file, std::string_view bytes) {
  Draft draft(file, 0600);
  // Some file systems keep no owners or permissions, and an entry there would never be trusted.
  if (!is_private(draft.file().status())) throw std::system_error(EPERM, std::generic_category());
  draft.file().write(bytes);
  draft.commit();
}

bool is_tuning(const fs::path& file, std::size_t size) try {
  return holds_only_tunings(File(file, reading).read(header_bytes), size);
} catch (const std::system_error&) {
  return false;
}

}  // namespace

fs::path Folder::file_of(const std::string& key) const {
  ensure(is_key(key), "a key of the cache is a digest");
  return path_ / (key + std::string(entry_suffix));
}

bool Folder::has(const std::string& key) const {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(file_of(key), ignored));
}

std::optional<std::string> Folder::read(const std::string& key, bool is_use) const try {
  const File file(file_of(key), reading);
  const struct stat status = file.status();
  const auto size = static_cast<std::size_t>(status.st_size);
  if (!is_private(status) || size > max_entry_bytes) return std::nullopt;
  // Set by hand, since most file systems are mounted not to.
  const timespec accessed_now[] = {{0, UTIME_NOW}, {0, UTIME_OMIT}};
  if (is_use) futimens(file.descriptor(), accessed_now);
  return file.read(size);
} catch (const std::system_error&) {
  return std::nullopt;
}

bool Folder::write(const std::string& key, std::string_view bytes) const {
  const fs::path file = file_of(key);
  bool has_existed = false;
  for (int attempt = 0; attempt < write_attempts; ++attempt) {
    try {
      make_folders(path_);
      has_existed |= fs::exists(path_);
      write_entry(file, bytes);
      return true;
    } catch (const std::system_error& error) {
      const bool has_made_way = error.code() == std::errc::is_a_directory && rmdir(file.c_str()) == 0;
      if (!has_made_way && !has_vanished(error.code())) throw;
    }
  }
  // Such as a link that leads nowhere.
  if (!has_existed) throw std::system_error(ENOENT, std::generic_category());
  return false;
}

std::error_code Folder::obstacle() const {
  for (fs::path path = path_;; path = path.parent_path()) {
    if (faccessat(AT_FDCWD, (path / "").c_str(), W_OK | X_OK, AT_EACCESS) == 0) return {};
    if (errno != ENOENT || !path.has_relative_path()) return {errno, std::generic_category()};
  }
}

std::vector<Folder::Entry> Folder::list(std::string_view suffix) const {
  std::vector<Entry> found;
  std::error_code error;
  for (fs::directory_iterator file(path_, error); file != fs::directory_iterator(); file.increment(error)) {
    const std::string key = file->path().stem().string();
    struct stat status {};
    if (!is_key(key) || file->path().extension() != suffix) continue;
    if (lstat(file->path().c_str(), &status) != 0 || S_ISDIR(status.st_mode)) continue;
    const Time written = time_of(status.st_mtim);
    found.push_back(
        {key, static_cast<std::size_t>(status.st_size), written, std::max(written, time_of(status.st_atim))});
  }
  return found;
}

std::vector<Folder::Entry> Folder::entries() const { return list(entry_suffix); }

void Folder::remove_unfinished(Time written_before) const {
  for (const Entry& file : list(draft_suffix)) {
    if (file.written < written_before) unlink((path_ / file.key).concat(draft_suffix).c_str());
  }
}

std::size_t Folder::trim(std::size_t max_bytes) const {
  remove_unfinished(Time::clock::now() - abandoned_after);
  std::vector<Entry> all = entries();
  std::size_t total = 0;
  for (const Entry& entry : all) total += entry.bytes;
  if (total <= max_bytes) return total;

  // A file that is too large to be kept goes first, or it would push out all that is older.
  const auto rank = [&](const Entry& entry) {
    return std::pair(entry.bytes <= std::min(max_bytes, max_entry_bytes), entry.used);
  };
  llvm::sort(all, [&](const Entry& a, const Entry& b) { return rank(a) < rank(b); });
  const std::size_t goal = max_bytes - max_bytes / 8;  // leaves room, so that the next write need not evict
  const auto evict = [&](const Entry& entry) {
    if (unlink(file_of(entry.key).c_str()) == 0 || errno == ENOENT) total -= entry.bytes;
  };
  // A tuning takes little room, and many compiles to repeat.
  std::vector<Entry> tunings;
  for (const Entry& entry : all) {
    if (total <= goal) break;
    is_tuning(file_of(entry.key), entry.bytes) ? tunings.push_back(entry) : evict(entry);
  }
  for (const Entry& entry : tunings) {
    if (total > goal) evict(entry);
  }
  return total;
}

void Folder::clear() const {
  std::error_code error;
  const fs::directory_iterator listing(path_, error);
  if (error == std::errc::permission_denied) fail("cannot clear the cache in {}: {}", path_.string(), error.message());
  remove_unfinished(Time::max());  // one that is still being written is started again
  for (const Entry& entry : entries()) {
    fs::remove(file_of(entry.key), error);
    if (error && !has_vanished(error)) fail("cannot clear the cache in {}: {}", path_.string(), error.message());
  }
}

}  // namespace tegula::store

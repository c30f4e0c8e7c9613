// Whole files, read and written so that nothing found at a path can make the process wait or die.
#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace tegula::store {

namespace fs = std::filesystem;

/// An open file. What fails throws std::system_error.
class File {
 public:
  /// Takes the flags and mode of open(2). It does not wait for a FIFO's other end.
  File(const fs::path& path, int flags, mode_t mode = 0);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  int descriptor() const { return descriptor_; }
  struct stat status() const;
  /// The first bytes, or as many as there are.
  std::string read(std::size_t count) const;
  void write(std::string_view bytes) const;
  /// A network's file system may report a full disk only now.
  void close();

 private:
  int descriptor_;
};

/// Whether it is a regular file of this user's that no other may write.
bool is_private(const struct stat& status);

enum class Purpose {
  /// For its owner alone, whatever the umask. A crash of the machine may damage it.
  cache_entry,
  /// With the old file's permissions or the usual ones, and on the disk before it replaces anything.
  bundle,
};

/// An unfinished file's name is 32 hexadecimal digits and this.
constexpr std::string_view unfinished_suffix = ".tegula-partial";

/// Writes a file beside `path` and renames it, so that a reader sees all of the old one or all of the new. Throws
/// std::system_error, and then leaves nothing behind.
void replace_file(const fs::path& path, std::string_view bytes, Purpose purpose);

}  // namespace tegula::store

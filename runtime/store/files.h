// Files, read and written so that nothing found at a path can make the process wait or die.
#pragma once

#include <sys/stat.h>

#include <cerrno>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace tegula::store {

namespace fs = std::filesystem;

/// A system call's result. If that is negative, throws errno as a std::system_error.
template <class Result>
Result checked(Result result) {
  return result >= 0 ? result : throw std::system_error(errno, std::generic_category());
}

/// An open file. What fails throws std::system_error.
class File {
 public:
  /// Takes the flags of open(2). It does not wait for a FIFO's other end.
  File(const fs::path& path, int flags);
  explicit File(int descriptor) : descriptor_(descriptor) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  int descriptor() const { return descriptor_; }
  struct stat status() const;
  /// The first bytes, or as many as there are.
  std::string read(std::size_t count) const;
  /// All that the file is to hold.
  void write(std::string_view bytes) const;
  /// A network's file system may report a full disk only now.
  void close();

 private:
  int descriptor_;
};

/// Whether it is a regular file of this user's that no other may write.
bool is_private(const struct stat& status);

}  // namespace tegula::store

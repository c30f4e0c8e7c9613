#include "runtime/store/files.h"

#include <fcntl.h>
#include <llvm/Support/Errno.h>
#include <sys/resource.h>
#include <unistd.h>

#include <utility>

namespace tegula::store {

using llvm::sys::RetryAfterSignal;

File::File(const fs::path& path, int flags)
    : descriptor_(checked(RetryAfterSignal(-1, ::open, path.c_str(), flags | O_CLOEXEC | O_NOCTTY | O_NONBLOCK))) {}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

struct stat File::status() const {
  struct stat result {};
  checked(fstat(descriptor_, &result));
  return result;
}

std::string File::read(std::size_t count) const {
  std::string bytes(count, '\0');
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t more = checked(RetryAfterSignal(-1, ::pread, descriptor_, &bytes[done], count - done, done));
    if (more == 0) bytes.resize(done);
    done += more;
  }
  return bytes;
}

void File::write(std::string_view bytes) const {
  // To write past the limit would end the process with SIGXFSZ.
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes.size() > limit.rlim_cur) {
    throw std::system_error(EFBIG, std::generic_category());
  }
  while (!bytes.empty()) {
    bytes.remove_prefix(checked(RetryAfterSignal(-1, ::write, descriptor_, bytes.data(), bytes.size())));
  }
}

void File::close() { checked(::close(std::exchange(descriptor_, -1))); }

bool is_private(const struct stat& status) {
  return S_ISREG(status.st_mode) && status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

}  // namespace tegula::store

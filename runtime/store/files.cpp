#include "runtime/store/files.h"

#include <fcntl.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Errno.h>
#include <sys/resource.h>
#include <unistd.h>

#include <random>
#include <utility>

#include "dsl/support/format.h"

namespace tegula::store {
namespace {

using llvm::sys::RetryAfterSignal;

[[noreturn]] void throw_system_error(int code) { throw std::system_error(code, std::generic_category()); }

template <class Result>
Result checked(Result result) {
  if (result < 0) throw_system_error(errno);
  return result;
}

/// Random, since a process's number is not unique among the hosts and containers that may share a folder.
std::string unfinished_name() {
  std::random_device random;
  return sformat("{:08x}{:08x}{:08x}{:08x}{}", random(), random(), random(), random(), unfinished_suffix);
}

/// To write past the limit would end the process with SIGXFSZ.
void check_size_limit(std::size_t size) {
  rlimit limit{};
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur) throw_system_error(EFBIG);
}

}  // namespace

File::File(const fs::path& path, int flags, mode_t mode)
    : descriptor_(
          checked(RetryAfterSignal(-1, ::open, path.c_str(), flags | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, mode))) {}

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
  while (!bytes.empty()) {
    bytes.remove_prefix(checked(RetryAfterSignal(-1, ::write, descriptor_, bytes.data(), bytes.size())));
  }
}

void File::close() { checked(::close(std::exchange(descriptor_, -1))); }

bool is_private(const struct stat& status) {
  return S_ISREG(status.st_mode) && status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

void replace_file(const fs::path& path, std::string_view bytes, Purpose purpose) {
  check_size_limit(bytes.size());
  const fs::path unfinished = path.parent_path() / unfinished_name();
  const mode_t mode = purpose == Purpose::cache_entry ? 0600 : 0666;
  File file(unfinished, O_WRONLY | O_CREAT | O_EXCL, mode);
  auto discard = llvm::make_scope_exit([&] { unlink(unfinished.c_str()); });
  if (purpose == Purpose::cache_entry) {
    fchmod(file.descriptor(), mode);
    // Some file systems keep no owners or permissions, and an entry there would never be trusted.
    if (!is_private(file.status())) throw_system_error(EPERM);
  } else if (struct stat old{}; stat(path.c_str(), &old) == 0) {
    fchmod(file.descriptor(), old.st_mode & ACCESSPERMS);
  }
  file.write(bytes);
  if (purpose == Purpose::bundle) checked(fsync(file.descriptor()));
  file.close();
  checked(rename(unfinished.c_str(), path.c_str()));
  discard.release();
}

}  // namespace tegula::store

#include "runtime/store/draft.h"

#include <fcntl.h>
#include <llvm/ADT/simple_ilist.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <random>

#include "dsl/support/format.h"

namespace tegula::store {
namespace {

constexpr int ending_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU};

/// Holds the list of the drafts that have names. A signal's handler needs that list, and may have interrupted malloc.
/// So a thread that holds it takes none of those signals, and allocates nothing.
class Named {
 public:
  Named() {
    sigset_t ending;
    sigemptyset(&ending);
    for (const int signal : ending_signals) sigaddset(&ending, signal);
    pthread_sigmask(SIG_BLOCK, &ending, &blocked_before_);
    while (is_held.test_and_set()) sched_yield();
  }
  Named(const Named&) = delete;
  Named& operator=(const Named&) = delete;
  ~Named() {
    is_held.clear();
    pthread_sigmask(SIG_SETMASK, &blocked_before_, nullptr);
  }

  llvm::simple_ilist<Draft>& drafts() const {
    static llvm::simple_ilist<Draft> list;
    return list;
  }

 private:
  static inline std::atomic_flag is_held;
  sigset_t blocked_before_;
};

/// Random, since a process's number is not unique among the hosts and containers that may share a folder.
std::string random_name() {
  std::random_device random;
  return sformat("{:08x}{:08x}{:08x}{:08x}{}", random(), random(), random(), random(), draft_suffix);
}

std::string link_to(int descriptor) { return sformat("/proc/self/fd/{}", descriptor); }

}  // namespace

Draft::Draft(fs::path target, std::optional<mode_t> permissions, Naming naming)
    : target_(std::move(target)), name_(fs::path(target_).replace_filename(random_name())) {
  if (struct stat old{}; !permissions && stat(target_.c_str(), &old) == 0) permissions = old.st_mode & ACCESSPERMS;
  const mode_t mode = permissions.value_or(0666);
  if (naming == Naming::at_once || !open_nameless(mode)) {
    file_.emplace(take_name([&] { return ::open(name_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode); }));
  }
  if (permissions) fchmod(file_->descriptor(), mode);  // some file systems have none, which is no reason to fail
}

Draft::~Draft() {
  if (!is_named_) return;
  unlink(name_.c_str());  // which is gone if it was committed
  Named().drafts().remove(*this);
}

void Draft::commit() {
  if (!is_named_) {
    const std::string link = link_to(file_->descriptor());
    take_name([&] { return linkat(AT_FDCWD, link.c_str(), AT_FDCWD, name_.c_str(), AT_SYMLINK_FOLLOW); });
  }
  file_->close();
  checked(rename(name_.c_str(), target_.c_str()));
}

bool Draft::open_nameless(mode_t mode) {
  const fs::path folder = fs::path(target_).replace_filename(".");
  const int descriptor = ::open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
  if (descriptor < 0) return false;
  file_.emplace(descriptor);
  return access(link_to(descriptor).c_str(), F_OK) == 0;
}

int Draft::take_name(llvm::function_ref<int()> make) {
  int result = 0, error = 0;
  {
    const Named named;
    result = make();
    error = errno;
    is_named_ = result >= 0;
    if (is_named_) named.drafts().push_back(*this);
  }
  return is_named_ ? result : throw std::system_error(error, std::generic_category());
}

void Draft::remove_all_on_signals() {
  const auto handler = [](int signal) {
    const Named named;  // held to the end, so that no other thread names a draft
    for (const Draft& draft : named.drafts()) unlink(draft.name_.c_str());
    std::signal(signal, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, signal);
    pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
    std::raise(signal);
    _exit(128 + signal);  // a container's first process is not ended by a signal's default
  };
  for (const int signal : ending_signals) {
    if (std::signal(signal, handler) == SIG_IGN) std::signal(signal, SIG_IGN);  // as under nohup
  }
}

}  // namespace tegula::store

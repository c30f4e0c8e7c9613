#include "runtime/cpu/threads.h"

#include <llvm/ADT/StringRef.h>
#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>

#include "runtime/environment.h"

namespace tegula::cpu {
namespace {

constexpr int max_threads = 1024;

/// Threads that stay for the life of the process, and help one caller at a time. Unlike a pool of tasks, it allocates
/// nothing once they exist.
class Helpers {
 public:
  void run(int wanted, llvm::function_ref<void()> work) {
    std::unique_lock lock(mutex_);
    if (work_) {
      lock.unlock();
      return work();
    }
    start(wanted);
    work_ = work;
    places_ = wanted;
    lock.unlock();
    called_.notify_all();
    work();
    lock.lock();
    places_ = 0;
    done_.wait(lock, [&] { return busy_ == 0; });
    work_ = nullptr;
  }

 private:
  void start(int wanted) try {
    for (; started_ < wanted; ++started_) std::thread([this] { serve(); }).detach();
  } catch (const std::system_error&) {  // there is no room for another's stack, so fewer do the work
  }

  [[noreturn]] void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      called_.wait(lock, [&] { return places_ > 0; });
      --places_;
      ++busy_;
      lock.unlock();
      work_();
      lock.lock();
      if (--busy_ == 0) done_.notify_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable called_, done_;
  llvm::function_ref<void()> work_;
  int started_ = 0, places_ = 0, busy_ = 0;
};

}  // namespace

int thread_count() {
  if (const std::string_view setting = environment("TEGULA_CPU_THREADS"); !setting.empty()) {
    int count = 0;
    if (llvm::StringRef(setting).getAsInteger(10, count) || count < 1 || count > max_threads) {
      fail("TEGULA_CPU_THREADS is '{}', but must be a number from 1 to {}", setting, max_threads);
    }
    return count;
  }
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, max_threads);
}

void run_on_threads(int threads, llvm::function_ref<void()> work) {
  static Helpers* const helpers = new Helpers;  // never destroyed: its threads outlive main
  threads > 1 ? helpers->run(threads - 1, work) : work();
}

}  // namespace tegula::cpu

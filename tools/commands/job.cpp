#include "tools/commands/job.h"

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstring>

#include "dsl/support/format.h"

namespace tegula::tools {

Job::Job(const JobOptions& options) : device_(Device::parse(options.device)), time_(options.time) {
  if (options.device == "auto") tell(sformat("running on {} ({})", device_, device_.properties().name));
}

void Job::run(const std::function<void()>& launches) {
  first_milliseconds_ += milliseconds(launches);
  if (time_ && !device_.is_cpu()) repeat_milliseconds_ = repeat_milliseconds_.value_or(0) + milliseconds(launches);
}

void Job::run(const std::function<void()>& launches, const std::function<void()>& restore) {
  first_milliseconds_ += milliseconds(launches);
  if (!time_) return;
  restore();
  repeat_milliseconds_ = repeat_milliseconds_.value_or(0) + milliseconds(launches);
}

void Job::report_time() const {
  if (!time_) return;
  if (!repeat_milliseconds_) {
    tell(sformat("the kernels took {:.3f} ms", first_milliseconds_));
  } else {
    tell(sformat("the kernels took {:.3f} ms, and {:.0f} ms at first, with compiling and tuning", *repeat_milliseconds_,
                 first_milliseconds_));
  }
}

double Job::milliseconds(const std::function<void()>& launches) const {
  const auto start = std::chrono::steady_clock::now();
  launches();
  device_.synchronize();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    fail("standard output: cannot be written: {}", std::strerror(errno));
  }
}

void tell(std::string_view message) { std::fputs(sformat("tegula: {}\n", message).c_str(), stderr); }

}  // namespace tegula::tools

#include "tools/commands/job.h"

#include <tegula/bundle.h>
#include <tegula/kernel.h>

#include <chrono>

#include "dsl/support/format.h"
#include "tools/commands/commentary.h"
#include "tools/formats/memory.h"

namespace tegula::tools {
namespace {

/// The bundles and --no-compile come first, since without NVRTC they decide whether the automatic device is a GPU.
Device choose_device(const JobOptions& options) {
  for (const std::string& path : options.bundles) load_bundle(path);
  if (options.no_compile) allow_compiling(false);
  return Device::parse(options.device);
}

}  // namespace

Job::Job(const JobOptions& options) : device_(choose_device(options)), time_(options.time) {
  if (time_) comment_on_events({.trials = true});
  if (options.device == "auto") tell(sformat("running on {} ({})", device_, device_.properties().name));
}

Array Job::workspace(std::size_t bytes) const {
  if (const auto shortage = memory_shortage(device_.is_cpu() ? bytes : 0)) fail("the workspace takes {}", *shortage);
  return Array::zeros(uint8, {static_cast<std::int64_t>(bytes)}, device_);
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

int architecture_of(Device device) {
  return device.is_cpu() ? EmitOptions().architecture : device.properties().architecture;
}

}  // namespace tegula::tools

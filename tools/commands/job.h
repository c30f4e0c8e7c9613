// What the commands have in common: the device, the bundles and the clock.
#pragma once

#include <tegula/array.h>
#include <tegula/device.h>
#include <tegula/error.h>

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tools/commands/console.h"

namespace tegula::tools {

/// A fault that the command line shows by itself, whatever the files hold.
class WrongCall : public Error {
 public:
  using Error::Error;
};

struct JobOptions {
  std::string device = "auto";
  bool time = false;
  std::vector<std::string> bundles{};
  bool no_compile = false;
};

/// A command's work on its device.
class Job {
 public:
  /// If the choice of device is left open, it says which it took.
  explicit Job(const JobOptions& options);

  Device device() const { return device_; }
  /// Zeros on the device, for a kernel to work in.
  Array workspace(std::size_t bytes) const;

  /// Makes the launches and waits for them. To time a GPU it makes them twice, so they must be repeatable.
  void run(const std::function<void()>& launches);
  /// The same for launches that change their inputs, which `restore` puts back. Any device is timed at a second run.
  void run(const std::function<void()>& launches, const std::function<void()>& restore);
  /// With --time, says how long all the runs took.
  void report_time() const;

 private:
  double milliseconds(const std::function<void()>& launches) const;

  Device device_;
  bool time_;
  double first_milliseconds_ = 0;
  std::optional<double> repeat_milliseconds_;
};

/// The architecture to compile for if none is named: the device's, and sm_90 for the CPU.
int architecture_of(Device device);

}  // namespace tegula::tools

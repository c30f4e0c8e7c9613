// What the commands have in common: the device, the clock and the two standard streams.
#pragma once

#include <tegula/array.h>
#include <tegula/device.h>

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace tegula::tools {

struct JobOptions {
  std::string device = "auto";
  bool time = false;
};

/// A command's work on its device.
class Job {
 public:
  /// If the choice of device is left open, it says which it took.
  explicit Job(const JobOptions& options);

  Device device() const { return device_; }
  /// Zeros on the device, for a kernel to work in.
  Array workspace(std::size_t bytes) const { return Array::zeros(uint8, {static_cast<std::int64_t>(bytes)}, device_); }

  /// Makes the launches and waits for them. To time a GPU it makes them twice, so they must be repeatable.
  void run(const std::function<void()>& launches);
  /// With --time, says how long all the runs took.
  void report_time() const;

 private:
  double milliseconds(const std::function<void()>& launches) const;

  Device device_;
  bool time_;
  double first_milliseconds_ = 0;
  double repeat_milliseconds_ = 0;
};

/// Writes a result to standard output, or throws Error.
void print(std::string_view text);

/// Writes one line to standard error.
void tell(std::string_view message);

}  // namespace tegula::tools

// Runs one recording, and judges it.
#pragma once

#include "tools/replay/comparison.h"

namespace tegula::tools {

struct Outcome {
  /// `timed` and `skipped` are what becomes of a recording without results, on a GPU and on the CPU.
  enum class Verdict { same, differs, fails, timed, skipped };

  Verdict verdict = Verdict::fails;
  /// With its module.
  std::string kernel{};
  double error = 0;
  double tolerance = 0;
  /// Zero if they were not measured.
  double milliseconds = 0;
  double triton_milliseconds = 0;
  std::string note{};
};

/// Its message, in words that suit a user.
std::string describe(const std::exception& error);

class Replay {
 public:
  /// Reads the kernel and compiles it, which any thread may do. `tree` is as for `read_recorded_kernel`.
  Replay(std::string path, Device device, const std::optional<std::string>& tree);

  Outcome run() const;

 private:
  void launch(Outcome& outcome) const;

  std::string path_;
  Device device_;
  std::string name_;
  std::optional<Kernel> kernel_;
  Rules rules_;
  /// Why there is no kernel.
  std::string fault_;
};

}  // namespace tegula::tools

// What the runtime does at a first launch, for a log or a progress display.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace tegula {

/// How one config fared in a tuning.
struct Trial {
  /// "BLOCK=2048, num_warps=8".
  std::string config;
  /// The median of its runs, if it was timed.
  std::optional<double> milliseconds{};
  /// Why it was ruled out, if it was.
  std::string unfit{};
  /// Whether launches now use it.
  bool won = false;
};

/// One thing that the runtime did.
struct Event {
  /// Later releases may add kinds.
  enum class Kind {
    /// A compile starts.
    compiling,
    /// Ends each `compiling`, even one that failed.
    compiled,
    /// A compiled kernel was taken from the cache or a bundle.
    loaded,
    /// A tuning starts.
    tuning,
    /// Ends each `tuning`, even one that failed.
    tuned,
    /// A tuning result was taken from the cache or a bundle.
    recalled,
    /// Something is amiss but launches go on, as when the cache cannot be written.
    warning,
  };

  Kind kind;
  /// The kernel's name. A warning has none.
  std::string kernel{};
  /// The signature that is compiled, the key that is tuned, or the warning.
  std::string detail{};
  /// How long a compile or a tuning took.
  double seconds = 0;
  /// With `tuned` and `recalled`, each config.
  std::vector<Trial> trials{};
};

/// Sets the one function that is told of events, or none. It is called for one event at a time, on any thread, and
/// must neither throw nor call Tegula.
void on_event(std::function<void(const Event&)> listener);

}  // namespace tegula
#pragma GCC visibility pop

// Kernels from Triton source. No Python is needed, and none is run.
#pragma once

#include <tegula/kernel.h>

#include <string>
#include <string_view>
#include <vector>

#pragma GCC visibility push(default)
namespace tegula {

/// What a file is read with.
struct LoadOptions {
  /// Values that replace the file's globals: `{"USE_TMA"_a = false}`. "package.module.NAME" names one of an import's.
  Config globals{};
  /// Folders to import from, after the file's own folder and its package's root, and before those of PYTHONPATH.
  std::vector<std::string> search_path{};
  /// The architecture that the file is told of if it asks, 90 for sm_90. By default that of Device::automatic(), and
  /// 90 for the CPU.
  int architecture = 0;
};

/// The `@triton.jit` function of this name in a .py file, with its autotuning, heuristics and defaults.
/// Throws Error if the file cannot be read or has no such kernel. Faults in the body show at the first launch.
[[nodiscard]] Kernel load(const std::string& path, std::string_view name, const LoadOptions& options = {});

/// The same, from the text of a file.
[[nodiscard]] Kernel load_source(std::string_view source, std::string_view name, const LoadOptions& options = {});

}  // namespace tegula
#pragma GCC visibility pop

#pragma once

#include <string>

namespace tegula::cuda {

/// All that it takes to launch a cubin, whose parameters are the kernel's run-time ones, in order.
struct LaunchPlan {
  std::string symbol;
  unsigned threads = 0;
  unsigned shared_bytes = 0;
  /// Whether it takes grids past the driver's limits. See codegen/passes/slice_grid.h.
  bool sliced = false;
};

}  // namespace tegula::cuda

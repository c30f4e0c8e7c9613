#pragma once

#include <string>
#include <vector>

#include "codegen/layout/tensor_map.h"

namespace tegula::cuda {

/// All that it takes to launch a cubin, whose parameters are the kernel's run-time ones, in order.
struct LaunchPlan {
  std::string symbol;
  unsigned threads = 0;
  unsigned shared_bytes = 0;
  /// Whether it takes grids past the driver's limits. See codegen/passes/slice_grid.h.
  bool sliced = false;
  /// If there are any, its last parameter is an array of them.
  std::vector<codegen::TensorMap> maps{};
};

}  // namespace tegula::cuda

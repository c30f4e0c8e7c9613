// The one stored format. A bundle is an archive, and so is each entry of the cache.
#pragma once

#include <tegula/events.h>

#include <string>
#include <string_view>
#include <vector>

#include "codegen/passes/specialize.h"
#include "runtime/cuda/launch_plan.h"

namespace tegula::store {

/// A kernel for one signature and architecture. Nothing that finds it depends on a path or on NVRTC.
struct StoredVariant {
  std::string kernel;
  /// See dsl/ir/identity.h.
  std::string identity;
  /// "x: *fp32, n: int32, BLOCK=1024, num_warps=4, num_stages=3".
  std::string signature;
  int architecture = 0;
  /// What the code takes for granted of each run-time parameter.
  std::vector<codegen::Specialization> assumptions{};
  cuda::LaunchPlan plan{};
  std::string cubin{};
  /// In the cache, an unspecialised variant has its CUDA C and no cubin: only a bundle needs it compiled.
  std::string source{};
};

/// Which config won for one key on one model of GPU.
struct StoredTuning {
  std::string kernel;
  /// A digest of the kernel's code and its configs.
  std::string identity;
  /// "n=1024, x: *fp32".
  std::string key;
  int architecture = 0;
  std::string gpu{};
  /// Exactly one has won.
  std::vector<Trial> trials{};
};

struct Archive {
  std::vector<StoredVariant> variants{};
  std::vector<StoredTuning> tunings{};
};

}  // namespace tegula::store

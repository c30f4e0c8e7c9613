// The emulator's driver and NVRTC, for a test that plays a caller with its own contexts, streams or memory.
#pragma once

#include "runtime/cuda/driver_api.h"
#include "runtime/cuda/nvrtc_api.h"

namespace tegula::cuda {

struct EmulatorApi {
#define TEGULA_MEMBER(name, ...) int (*name)(__VA_ARGS__);  // NOLINT(bugprone-macro-parentheses)
  TEGULA_DRIVER_FUNCTIONS(TEGULA_MEMBER)
  TEGULA_NVRTC_FUNCTIONS(TEGULA_MEMBER)
#undef TEGULA_MEMBER
};

}  // namespace tegula::cuda

namespace tegula::test {

/// Its driver is already initialised.
const cuda::EmulatorApi& emulator_api();

}  // namespace tegula::test

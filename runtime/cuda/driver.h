// The CUDA driver, opened at its first use, and the GPUs that it shows.
#pragma once

#include <tegula/device.h>

#include <string_view>
#include <vector>

#include "runtime/cuda/driver_api.h"

namespace tegula::cuda {

struct Gpu {
  DeviceProperties properties;
  std::size_t l2_bytes = 0;
};

struct Driver {
#define TEGULA_DECLARE(name, ...) Status (*name)(__VA_ARGS__) = nullptr;  // NOLINT(bugprone-macro-parentheses)
  TEGULA_DRIVER_FUNCTIONS(TEGULA_DECLARE)
#undef TEGULA_DECLARE

  std::vector<Gpu> gpus;

  /// Throws Error, saying what was being done, unless the status is success.
  void check(Status status, std::string_view doing) const;
};

bool has_gpu();
/// Throws Error, saying why, if there is no GPU.
const Driver& driver();

inline void check(Status status, std::string_view doing) {
  if (status != success) driver().check(status, doing);
}

inline Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }

}  // namespace tegula::cuda

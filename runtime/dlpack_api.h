// DLPack 1.x, whichever version the system's header is of. Debian 12 has 0.6.
#pragma once

#include <dlpack/dlpack.h>

#include <cstdint>

#ifndef DLPACK_MAJOR_VERSION
struct DLManagedTensorVersioned {
  struct {
    std::uint32_t major, minor;
  } version;
  void* manager_ctx;
  void (*deleter)(DLManagedTensorVersioned* self);
  std::uint64_t flags;
  DLTensor dl_tensor;
};
#endif

namespace tegula::dlpack {

/// The first version with fp8.
inline constexpr std::uint32_t major_version = 1, minor_version = 1;

/// The codes of types that came after 0.6.
enum Code : std::uint8_t { boolean = 6, float8_e4m3fn = 10, float8_e5m2 = 12 };

}  // namespace tegula::dlpack

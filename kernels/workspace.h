// Memory for a call's intermediate results.
#pragma once

#include <tegula/kernels.h>

#include <string>

#include "checks.h"

namespace tegula::kernels {

/// The caller's workspace, or else one that lasts for this call.
class Workspace {
 public:
  static constexpr std::size_t alignment = 16;

  Workspace(const char* kernel, std::size_t bytes, Device device, const Options& options)
      : stream_(options.stream), rest_(options.workspace) {
    if (rest_.size() == 0) {
      rest_ = own_ = Array(uint8, {static_cast<std::int64_t>(bytes)}, device);
    } else if (rest_.bytes() < bytes) {
      throw Error(std::string(kernel) + ": the workspace must have " + std::to_string(bytes) + " bytes, but got " +
                  describe(rest_));
    } else if (reinterpret_cast<std::uintptr_t>(rest_.data()) % alignment != 0) {
      throw Error(std::string(kernel) + ": the workspace must be aligned to 16 bytes");
    }
  }

  /// The next `count` elements.
  View take(DType dtype, std::int64_t count) {
    const View bytes = rest_.reinterpret(uint8);
    const std::int64_t taken = count * dtype.itemsize();
    rest_ = bytes.slice(taken, bytes.size() - taken);
    return bytes.slice(0, taken).reinterpret(dtype);
  }

  /// Call it after the last launch: memory that is about to be freed must be out of use.
  void finish() const {
    if (own_.size() == 0) return;
    if (stream_.handle()) {
      stream_.synchronize();
    } else {
      own_.device().synchronize();
    }
  }

 private:
  Stream stream_;
  View rest_;
  Array own_;
};

}  // namespace tegula::kernels

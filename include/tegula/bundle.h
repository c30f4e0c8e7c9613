// Bundles: compiled kernels and tuning results in one file, with which a program needs only the driver.
#pragma once

#include <tegula/cache.h>

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace tegula {

/// What `save_bundle` packs.
struct BundleOptions {
  /// The names of the kernels to pack. By default, all.
  std::vector<std::string> kernels{};
};

/// Packs the cache into a file, and gives what it packed. For each signature it adds a variant that serves any values,
/// alignments and grid. That needs NVRTC, but no GPU. Throws Error if there is nothing to pack.
std::vector<StoredKernel> save_bundle(const std::string& path, const BundleOptions& options = {});

/// Has launches look in this bundle before they compile or tune, and gives what it holds. Throws Error if it is
/// damaged. Load it before making arrays: without NVRTC or a bundle, the automatic device is the CPU.
std::vector<StoredKernel> load_bundle(const std::string& path);
/// The same from memory, which need not outlast the call.
std::vector<StoredKernel> load_bundle(std::span<const std::byte> bytes);

/// If compiling is not allowed, a launch that no bundle or cache serves throws an Error that names what it needs.
void allow_compiling(bool allowed);

}  // namespace tegula
#pragma GCC visibility pop

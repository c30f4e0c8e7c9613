// The kernels that ship with Tegula. Each runs on the device that holds its arrays, and once tuned it neither
// allocates nor waits, so it can be captured in a graph.
#pragma once

#include <tegula/array.h>
#include <tegula/device.h>

#include <cstddef>

namespace tegula::kernels {

struct Options {
  Stream stream{};
  /// Optional memory of at least the size that the kernel asks for. Fill it with zeros once: each call leaves it ready
  /// for the next. One stream may use it at a time.
  View workspace{};
};

/// Counts each value of `bytes` (uint8) into `counts` (256 of int64), which need not be initialised.
/// With a workspace it takes one launch instead of two.
void histogram(const View& bytes, const View& counts, const Options& options = {});
std::size_t histogram_workspace_bytes(const View& bytes);

/// Labels the 8-connected regions of one non-zero value in `images`: [H, W], [B, H, W] or [B, 1, H, W] of any integer
/// type or bool, with fewer than 2^31 pixels in all. Each pixel gets two int32, both 0 on the background: in `labels`
/// 1 + the least flat index of its component, and in `sizes` the component's pixels.
void connected_components(const View& images, const View& labels, const View& sizes, const Options& options = {});
std::size_t connected_components_workspace_bytes(const View& images);

}  // namespace tegula::kernels

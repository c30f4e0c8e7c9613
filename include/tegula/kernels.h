// The kernels that ship with Tegula, defined in docs/kernels.md. Each runs on the device that holds its arrays. Once
// tuned, and given the workspace that it asks for, it neither allocates nor waits, so it can be captured in a graph.
// The function beside each gives the size of that workspace, and does not read the view's data.
#pragma once

#include <tegula/array.h>
#include <tegula/device.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#pragma GCC visibility push(default)
namespace tegula::kernels {

/// What every one of these kernels takes.
struct Options {
  /// Where its launches are queued.
  Stream stream{};
  /// Memory of at least the size that the kernel asks for, aligned to 16 bytes, which one stream may use at a time.
  /// Without it, a call may allocate its own and wait. It may hold anything before and after a call, except for the
  /// histogram's.
  View workspace{};
};

/// Counts each value of `bytes` (uint8) into `counts` (256 of int64), which need not be initialised.
/// With a workspace it takes one launch instead of two. Fill that with zeros once and lend it to no other kernel: each
/// call leaves it zero again.
void histogram(const View& bytes, const View& counts, const Options& options = {});
std::size_t histogram_workspace_bytes(const View& bytes);

/// Labels the 8-connected regions of one non-zero value in `images`: [H, W], [B, H, W] or [B, 1, H, W] of any integer
/// type or bool, with fewer than 2^31 pixels in all. Each pixel gets two int32, both 0 on the background: in `labels`
/// 1 + the least flat index of its component, and in `sizes` the component's pixels.
void connected_components(const View& images, const View& labels, const View& sizes, const Options& options = {});
std::size_t connected_components_workspace_bytes(const View& images);

/// Copies `masks` to `out`, and fills each 8-connected region of at most `max_area` zeros with a value beside it, or
/// with 1 if it is a whole image. The masks are what connected_components takes. `out` has their type and shape, and
/// may be the very same array.
void fill_holes(const View& masks, const View& out, std::int64_t max_area, const Options& options = {});
std::size_t fill_holes_workspace_bytes(const View& masks);

/// As fill_holes, but makes 0 of each connected component of at most `max_area` pixels.
void remove_specks(const View& masks, const View& out, std::int64_t max_area, const Options& options = {});
std::size_t remove_specks_workspace_bytes(const View& masks);

/// A linear layer whose K x N weights are chunks, each read from a hashed place in a table. See docs/kernels.md.
struct RzLinear {
  /// A chunk's sides, along K and along N.
  std::int64_t chunk_rows = 32;
  std::int64_t chunk_columns = 64;
  /// R0 to R7, none negative. R0 is the modulus, from 1 to 2^32.
  std::array<std::int64_t, 8> hash = {45007, 20011, 38363, 15263, 24507, 36489, 12234, 43027};
  /// What the product is multiplied by.
  double scale = 1;
  /// Whether fp32 is multiplied as tf32.
  bool tf32 = false;
};

/// y = scale * x W + bias, for x [..., K], bias [N] and y [..., N], all in the table's type: fp32, fp16 or bf16.
/// K and N are below 2^31, and the table is larger than a chunk. It needs no workspace.
void rzlinear(const RzLinear& layer, const View& x, const View& table, const std::optional<View>& bias, const View& y,
              const Options& options = {});

/// Where the gradients go, each in the shape and type of what it is named after. One that is left out is not computed.
struct RzLinearGradients {
  std::optional<View> x{};
  std::optional<View> table{};
  std::optional<View> bias{};
};

/// The gradients need not be initialised. Only that of an fp16 or bf16 table needs the workspace.
void rzlinear_gradients(const RzLinear& layer, const View& x, const View& table, const View& grad_y,
                        const RzLinearGradients& gradients, const Options& options = {});
std::size_t rzlinear_workspace_bytes(const View& table);

/// Attention that reads in full only the blocks of keys that score well, and a summary of each other block.
struct SolAttention {
  /// How many standard deviations above the mean a block must score to be read in full.
  double tau = 1;
  /// What scores are multiplied by: 128^-1/2.
  double scale = 0.08838834764831845;
};

/// q, k and v are [batch, heads, T, 128] and `out` is [batch, T, heads, 128], all fp32 or all bf16.
void sol_attention(const SolAttention& settings, const View& q, const View& k, const View& v, const View& out,
                   const Options& options = {});
std::size_t sol_attention_workspace_bytes(const View& q);

}  // namespace tegula::kernels
#pragma GCC visibility pop

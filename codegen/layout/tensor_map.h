#pragma once

#include <cstdint>
#include <vector>

namespace tegula::codegen {

/// A number that the host can work out at a launch: a constant times some of the kernel's integer parameters.
struct Product {
  std::int64_t factor = 0;
  /// Their places, in rising order.
  std::vector<unsigned> parameters{};

  friend bool operator==(const Product&, const Product&) = default;
};

/// What the tensor memory accelerator (TMA) must be told of a box before a launch. A box is some rows of global memory,
/// a fixed distance apart, which it copies to or from a tile.
///
/// The map names no array. It has the box's own size in its first two dimensions, and spans all memory in two more. So
/// a kernel puts the box at any address by the last two coordinates, and masks off its end by the first two.
struct TensorMap {
  static constexpr int max_rows = 256;
  /// Where the map starts, and the bytes that one step takes in the third and the fourth dimension.
  static constexpr std::uint64_t base = 4096, near_step = 16, far_step = std::uint64_t{1} << 34;
  /// The bits that a stride may have.
  static constexpr std::uint64_t stride_bits = 0xffff'fff0;

  int row_bytes = 0;
  int rows = 0;
  /// In bytes.
  Product stride{};

  friend bool operator==(const TensorMap&, const TensorMap&) = default;
};

}  // namespace tegula::codegen

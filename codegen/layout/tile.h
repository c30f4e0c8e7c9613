// How a block lies in shared memory while it waits for a dot.
//
// A tile is made of rows of up to 128 bytes, and a longer side is cut into panels that wide. Within each 8 rows the
// 16-byte pieces are swizzled as wgmma expects, which also keeps copies and ldmatrix free of bank conflicts.
#pragma once

#include "codegen/layout/layout.h"

namespace tegula::codegen {

inline constexpr int max_row_bytes = 128;

struct Tile {
  /// From an element's index to its place, before the swizzle.
  LinearMap places;
  int itemsize;
  int row_bytes;
  /// Whether wgmma reads it through a descriptor.
  bool described = false;

  /// The first of the `inner` index bits run along a row, and the `outer` ones from row to row.
  static Tile of(int index_bits, ir::ArrayRef<std::uint32_t> inner, ir::ArrayRef<std::uint32_t> outer, int itemsize,
                 int most_row_bytes = max_row_bytes);
  /// The tile that an operation's numbers stand for.
  static Tile from(const ir::Op& op);
  ir::Numbers numbers() const;

  std::int64_t bytes() const { return std::int64_t{itemsize} << places.size(); }
  int alignment() const { return std::max(8 * row_bytes, max_vector_bytes); }
  LinearMap swizzled() const;
  /// The index bits that lie side by side in one 16-byte piece.
  LinearMap vector() const;
  /// The layout that writes it fastest.
  Layout best_layout(int thread_bits) const;
  /// The same tile, for a block whose element i is this one's map(i).
  Tile seen_through(ir::ArrayRef<std::uint32_t> map) const {
    return {compose(places, map), itemsize, row_bytes, described};
  }

  friend bool operator==(const Tile&, const Tile&) = default;
};

}  // namespace tegula::codegen

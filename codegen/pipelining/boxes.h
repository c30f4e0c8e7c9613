// Finds the accesses that the tensor memory accelerator can make: evenly spaced rows, masked only at their ends. It
// goes by the addresses, so descriptors, block pointers and plain blocks of pointers all count.
#pragma once

#include "codegen/analysis/strides.h"
#include "codegen/layout/tile.h"

namespace tegula::codegen {

/// An access to a whole tile, as a few instructions.
struct Boxes {
  TensorMap map;
  /// Whether they do what the access does. It is false at run time if an index wraps, a stride is negative, the mask
  /// cuts off a start, or a box would be empty.
  ir::Value fit;
  /// For each, the operands of a `load_box` or a `store_box`.
  std::vector<ir::Values> operands;

  /// Appends the instruction for one of them, with `more` operands. `maps` learns the map.
  void append(ir::Builder& b, ir::Opcode opcode, std::size_t box, std::vector<TensorMap>& maps,
              ir::ArrayRef<ir::Value> more = {}) const;
};

/// For a load or a store that is proven to move 16 bytes at a time, and the tile at `start`. It appends scalar
/// arithmetic, even if it finds nothing.
std::optional<Boxes> find_boxes(ir::Builder& b, ir::ArrayRef<const ir::Op*> definitions, const ir::Op& access,
                                const Tile& tile, ir::Value start);

}  // namespace tegula::codegen

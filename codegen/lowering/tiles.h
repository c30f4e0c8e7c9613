// Reading and writing tiles in one thread's terms.
#pragma once

#include "codegen/layout/tile.h"
#include "codegen/lowering/thread_builder.h"

namespace tegula::codegen {

/// Gives the elements of this layout, each with the shift added to its index. It uses ldmatrix where the layout suits
/// that.
ir::Value read_tile(ThreadBuilder& b, ir::Value start, const Tile& tile, const Layout& layout, const Shift& shift = {});

void write_tile(ThreadBuilder& b, ir::Value start, const Tile& tile, const Layout& layout, ir::Value block);

/// The operands of a load, whose lowest `width` registers are one vector.
struct Source {
  ir::Value pointers, mask;
  /// What masked elements become, unless that is zero.
  std::optional<ir::Value> other;
  int width;
};

/// Starts to copy from global memory.
void copy_tile(ThreadBuilder& b, ir::Value start, const Tile& tile, const Layout& layout, const Source& source);

}  // namespace tegula::codegen

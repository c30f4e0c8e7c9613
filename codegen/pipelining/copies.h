// Which of a loop's loads can be copies to tiles in shared memory.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <optional>

#include "codegen/layout/coalescing.h"
#include "codegen/layout/tile.h"
#include "dsl/ir/builder.h"

namespace tegula::codegen {

/// The tile whose rows run as a block does in global memory.
Tile tile_along(const ir::Type& type, const Coalescing& access);

struct Copy {
  ir::Value loaded;
  Tile tile;
  /// Elements an instruction.
  int width;
  /// The buffer that the load is written to in this very form, if there is one. The copy's tile takes its place.
  std::optional<ir::Value> buffer;

  static Copy of(const ir::Function& function, const ir::Region& body, const ir::Op& load, const Coalescing& access);

  /// Whether it can go past the registers, and is worth it.
  bool is_asynchronous() const;
  bool is_widest() const { return width * tile.itemsize == max_vector_bytes; }
};

/// The loop's own loads that these operations use, directly or through anything but another load.
std::vector<const ir::Op*> loads_for(const ir::Op& loop, llvm::function_ref<bool(const ir::Op&)> is_user,
                                     bool and_yields);

/// Makes a body read the tiles at `starts` in place of the loads. It opens with what the builder's region holds, which
/// this closes. Gives the place where the body's own operations begin.
std::size_t read_copies(ir::Builder& b, ir::Region& body, ir::ArrayRef<Copy> copies, ir::ArrayRef<ir::Value> starts);

}  // namespace tegula::codegen

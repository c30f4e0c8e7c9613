#pragma once

#include "codegen/layout/layout.h"

namespace tegula::codegen {

/// The numbers of a `shared_buffer`.
struct SharedBuffer {
  std::int64_t bytes;
  std::int64_t alignment = max_vector_bytes;
  /// Whether whoever made it has also placed the barriers between its accesses.
  bool has_barriers = false;
  /// Set by passes/allocate_shared.h.
  std::int64_t offset = 0;

  static SharedBuffer from(const ir::Op& op) {
    return {op.numbers[0], op.numbers[1], op.numbers[2] != 0, op.numbers[3]};
  }
  ir::Numbers numbers() const { return {bytes, alignment, has_barriers ? 1 : 0, offset}; }
};

}  // namespace tegula::codegen

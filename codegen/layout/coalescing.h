#pragma once

#include "codegen/analysis/contiguity.h"
#include "codegen/layout/layout.h"

namespace tegula::codegen {

/// Whether it is a load, a store, an atomic, or a load that became a copy.
inline bool is_access(const ir::Op& op) {
  return op.category() == ir::Category::memory || op.opcode == ir::Opcode::copy_tile;
}

/// How the addresses of an access lie, and so what each layout costs it.
class Coalescing {
 public:
  Coalescing(const ir::Function& function, const ir::Op& op, const Contiguity& contiguity);

  /// The layout that suits this access alone.
  Layout best_layout(int thread_bits) const;
  /// The best of the layouts whose lowest registers hold just these bits.
  Layout best_layout(ir::ArrayRef<std::uint32_t> vector, int thread_bits) const;
  /// Likewise, but its warps lie as far apart as they can, so that each has few separate addresses to work out.
  Layout spread_layout(ir::ArrayRef<std::uint32_t> vector, int thread_bits) const;
  ir::ArrayRef<std::uint32_t> vector() const { return vector_; }
  ir::ArrayRef<std::uint32_t> run() const { return run_; }
  /// The index bits that one instruction may cover in this layout.
  ir::ArrayRef<std::uint32_t> vector_in(const Layout& layout) const { return layout.held_in_registers(vector_); }
  /// A warp's work in this layout, in units of one 32-byte sector moved.
  int cost_in(const Layout& layout) const;

 private:
  int itemsize_;
  LinearMap vector_;        // bits that are proven to be contiguous, aligned and under one mask
  LinearMap run_;           // bits that are likely to be contiguous
  LinearMap order_;         // all bits, from the nearest addresses to the farthest
  std::uint32_t constant_;  // bits that do not change the address
};

}  // namespace tegula::codegen

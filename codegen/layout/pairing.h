#pragma once

#include "codegen/layout/layout.h"

namespace tegula::codegen {

/// The operations of a group that bring together elements whose indices differ in some bits, as a split, a flip and
/// each step of a sort do. That is free where registers hold the bits.
class Pairings {
 public:
  Pairings(const ir::Function& function, ir::ArrayRef<const ir::Op*> ops);

  /// The layout whose registers hold the bits that are paired most often.
  Layout best_layout(int index_bits, int thread_bits) const;
  /// In the units of Coalescing::cost_in.
  std::int64_t cost_in(const Layout& layout) const;

 private:
  LinearMap differences_;
};

}  // namespace tegula::codegen

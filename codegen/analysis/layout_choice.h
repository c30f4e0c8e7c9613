// Decides which layout each operation runs in.
//
// Values that are computed from scalars, aranges and broadcasts alone are *free*: they have no layout, and are computed
// anew in whichever one a user wants. The rest fall into groups that must share a layout to avoid conversions. The
// largest group goes first: it takes the layout that costs its memory operations least, and hands that on, through
// permutes, reductions and broadcasts, to the groups that have none yet.
#pragma once

#include <vector>

#include "codegen/layout/layout.h"

namespace tegula::codegen {

struct LayoutChoice {
  struct Site {
    Layout layout;
    /// The elements that one instruction of a memory operation covers: those in its lowest registers.
    int width = 1;
  };

  std::vector<bool> is_free;
  /// By value: the layout of its group.
  Layouts values;
  /// For each memory operation, reduction, scan and histogram: the layout of its operands.
  llvm::DenseMap<const ir::Op*, Site> sites;
};

LayoutChoice choose_layouts(const ir::Function& function, int thread_bits);

/// The layout that a pure operation needs its operands in, to give its result in this one with no data moved.
Layout operand_layout(const ir::Function& function, const ir::Op& op, const Layout& result);

}  // namespace tegula::codegen

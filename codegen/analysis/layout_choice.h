// Decides which layout each operation runs in.
//
// Of the groups that layout_groups.h finds, one with a dot takes the layout of its sums. Then the largest group goes
// first, and takes the layout that costs its memory operations and its pairings least. Each hands its layout on,
// through permutes, joins, reductions, broadcasts and a dot's left operand, to the groups that have none yet.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "codegen/layout/layout.h"

namespace tegula::codegen {

struct LayoutChoice {
  struct Site {
    Layout layout;
    /// The elements that one instruction of a memory operation covers: those in its lowest registers.
    int width = 1;
  };

  /// By value: whether it has no layout, and is computed anew in each that is wanted.
  std::vector<bool> is_free;
  /// By value: the layout of its group, or of the dot whose result a loop carries in it.
  Layouts values;
  /// For each operation that reaches memory or combines elements: the layout that it runs in.
  std::unordered_map<const ir::Op*, Site> sites;
};

LayoutChoice choose_layouts(const ir::Function& function, int thread_bits);

/// The layout that a reduction leaves its results in.
Layout reduced_layout(const ir::Function& function, const ir::Op& op, const Layout& own);

/// The layout that an operation needs one of its operands in, to run in its own with no data moved. Empty if any
/// will do.
std::optional<Layout> operand_layout(const ir::Function& function, const ir::Op& op, std::size_t index,
                                     const Layout& own);

}  // namespace tegula::codegen

// Finds which values and operations must share a layout.
//
// Values that are computed from scalars, aranges, broadcasts and tiles alone are *free*: they have no layout, and are
// computed anew in whichever one a user wants. The rest fall into groups that must share a layout to avoid conversions.
#pragma once

#include <llvm/ADT/IntEqClasses.h>

#include <optional>
#include <vector>

#include "codegen/layout/layout.h"

namespace tegula::codegen {

/// Whether it reaches memory or combines elements, and so may run in a layout of its own.
bool is_site(const ir::Op& op);
/// Whether it dictates its layout, as a dot and a copy do.
bool is_anchor(const ir::Op& op);
bool gathers_from_other_shape(const ir::Function& function, const ir::Op& op);

class LayoutGroups {
 public:
  struct Group {
    int index_bits = 0;
    std::vector<const ir::Op*> ops;       // that run in its layout
    std::vector<const ir::Op*> accesses;  // the memory operations among them
    std::vector<const ir::Op*> moves;     // the permutes and doublings that take one of its values
    const ir::Op* anchor = nullptr;       // the one among its ops that dictates its layout
    std::optional<Layout> layout;         // for layout_choice.h to fill in
  };

  explicit LayoutGroups(const ir::Function& function);

  std::vector<Group>& all() { return groups_; }
  Group& of(ir::Value value) { return groups_[classes_[value]]; }
  /// For a site, or a pure operation whose result is not free.
  Group& of(const ir::Op& op) { return groups_[classes_[node_of(op)]]; }

  bool is_free(ir::Value value) const { return depths_[value] > 0; }
  /// A `join` broadcasts each side to twice its size. Its result is no cheaper to make anew than to convert.
  bool is_doubling(const ir::Op& op) const;

 private:
  /// A pure operation runs in its result's group. A site has a node of its own, numbered after the values.
  unsigned node_of(const ir::Op& op) const { return op.is_pure() ? op.result() : nodes_.lookup(&op); }
  bool leaves_group(const ir::Op& op) const { return op.opcode == ir::Opcode::permute || is_doubling(op); }
  ir::ArrayRef<ir::Value> in_step(const ir::Op& op) const;
  void find_free(const ir::Op& op);
  void connect(const ir::Op& op);
  void collect();

  const ir::Function& function_;
  std::vector<int> depths_;  // of free values, and 0 for the others
  llvm::DenseMap<const ir::Op*, unsigned> nodes_;
  llvm::IntEqClasses classes_;
  std::vector<Group> groups_;
};

}  // namespace tegula::codegen

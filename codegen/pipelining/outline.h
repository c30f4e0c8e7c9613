// A function's outline is what copiers need of it: the loops and branches on the way to their loads, and those loads'
// addresses. Most of that they work out for themselves. A scalar that only the workers can have, such as the result of
// a reduction or an atomic, is sent to them through a mailbox in shared memory, at a meeting of all the warps.
#pragma once

#include "codegen/pipelining/lookahead.h"
#include "codegen/pipelining/ring.h"

namespace tegula::codegen {

class Outline {
 public:
  /// `whole` has the rules for the whole function. The feeds' loads must be admitted by their own loops' rules.
  Outline(const ir::Function& function, const EarlyRules& whole, ir::ArrayRef<Feed> feeds);

  /// Takes out of a copy of the function all that acts, and leaves a gap for each value that copiers cannot compute.
  void strip(ir::Function& copy, ir::Value mailbox) const;

  /// Once the copiers have their own work, drops what they do not need, and has the workers fill the gaps that remain.
  /// Gives false if one of those is a block.
  static bool connect(ir::Function& copiers, ir::Function& workers, ir::Value mailbox);

 private:
  void strip(ir::Builder& b, ir::Region& region, ir::Value mailbox, bool is_fed) const;
  bool is_foreign(ir::Value value) const { return value < foreign_.size() && foreign_[value]; }

  ir::ArrayRef<Feed> feeds_;
  std::vector<bool> foreign_;  // by value: whether it depends on what only the workers have
};

}  // namespace tegula::codegen

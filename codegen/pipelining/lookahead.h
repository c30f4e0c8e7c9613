// Computes the operands of a loop's loads for a later iteration.
//
// It takes the *slice* of the body that they depend on: some operations, and some carried values. A copy of the slice,
// with its own copies of those values, can run any number of iterations ahead of the rest.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include <optional>

#include "codegen/analysis/origins.h"
#include "dsl/ir/builder.h"

namespace tegula::codegen {

/// Says which operations of a body, a loop's or the function's, may run before their turn.
class EarlyRules {
 public:
  EarlyRules(const ir::Function& function, const ir::Region& body);

  /// Whether the loop is innermost, runs to its end, and never waits for other threads or programs.
  bool admits_loop() const { return admits_loop_; }
  /// Arithmetic, branches over scalars, and loads from memory that the loop does not write.
  bool admits(const ir::Op& op) const;
  /// Whether it is a load or a copy that gives the same at any time: the body neither writes that memory nor waits for
  /// others who might.
  bool is_settled(const ir::Op& op) const;

 private:
  bool is_unwritten(const ir::Op& load) const;

  const ir::Function& function_;
  Origins origins_;
  llvm::DenseSet<ir::Value> written_;
  bool admits_loop_ = true;
  bool synchronises_ = false;
};

class Lookahead {
 public:
  /// What the copy of one iteration gives.
  struct Step {
    /// The loads, not yet appended and with no results. They are masked off if the loop has no such iteration.
    std::vector<ir::Op> loads;
    /// The slice's carried values for the iteration after.
    ir::Values nexts;
  };

  /// For the loads that give these values. Gives nothing if their slice holds something that must not run early.
  static std::optional<Lookahead> of(const ir::Op& loop, ir::ArrayRef<ir::Value> loaded, const EarlyRules& rules);

  /// What the slice's carried values are in the first iteration.
  const ir::Values& firsts() const { return firsts_; }

  /// Appends the slice for the iteration that comes `distance`, an int32, after `counter`.
  Step step(ir::Builder& b, ir::Value counter, ir::Value distance, ir::ArrayRef<ir::Value> carried) const;

 private:
  ir::Value counter_ = 0, stop_ = 0;
  std::vector<ir::Op> ops_, loads_;
  ir::Values firsts_, carried_, nexts_;
};

}  // namespace tegula::codegen

// Which 32-bit arithmetic an address depends on, so that an overflow there can be blamed for a bad access.
//
// An overflow follows a value through arithmetic, movement, loops, branches and maps. A hash wraps on purpose and then
// cuts its result down to size. So an overflow ends at a cast to an unsigned or narrower type, and at a remainder, a
// right shift or a bitwise operation whose result is not negative.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include <vector>

#include "dsl/ir/ir.h"

namespace tegula::ir {

/// Whether it is an int32 sum, difference, product or left shift that is not meant to wrap.
bool may_overflow(const Function& function, const Op& op);
/// The operands whose overflow an operation hands on to its result.
ArrayRef<Value> carriers(const Function& function, const Op& op);
/// Whether it hands one on only with a negative result.
bool cuts_down(const Op& op);

/// What to tell the user about an operation that overflowed.
std::string explain_overflow(const Op& op, const Op& access);

class OverflowPaths {
 public:
  /// It lasts until the function is changed.
  explicit OverflowPaths(const Function& function);

  /// The values whose overflow may reach this one, itself included.
  llvm::DenseSet<Value> upstream(Value value, bool through_cuts = true) const;

 private:
  std::vector<const Op*> definitions_;
  std::vector<Values> sources_;
};

}  // namespace tegula::ir

#pragma once

#include <utility>
#include <vector>

#include "dsl/ir/ir.h"

namespace tegula::ir {

/// Appends operations to the innermost of a stack of open regions. It checks nothing: that is the verifier's job.
class Builder {
 public:
  explicit Builder(Function& function) : function_(function) {}

  Function& function() const { return function_; }
  const Type& type(Value value) const { return function_.type(value); }

  void open(Values arguments = {}) { open_.emplace_back().arguments = std::move(arguments); }
  Region close(Values yields = {});
  Region& region() { return open_.back(); }
  Region& outermost() { return open_.front(); }

  /// Appends the operation, with new results of these types. The reference lasts until the next one is appended.
  Op& append(Op op, ArrayRef<Type> result_types = {});
  Value make(Opcode opcode, ArrayRef<Value> operands, const Type& type, ArrayRef<std::int64_t> numbers = {});

  Value constant(DType dtype, Cell cell);
  /// An operation whose type follows from its operands: arithmetic, a comparison, a select or an offset.
  Value compute(Opcode opcode, ArrayRef<Value> operands);
  Value cast(Value value, DType dtype, Rounding rounding = Rounding::nearest_even);
  Value bitcast(Value value, DType dtype);
  Value broadcast(Value value, const Numbers& shape);

  /// Given to each operation that has none.
  Location location;

 private:
  Function& function_;
  std::vector<Region> open_;
};

}  // namespace tegula::ir

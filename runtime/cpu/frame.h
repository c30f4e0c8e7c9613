// Where a program keeps its values.
#pragma once

#include <algorithm>
#include <vector>

#include "codegen/analysis/origins.h"
#include "runtime/cpu/compute.h"

namespace tegula::cpu {

/// A function made ready to interpret: each value has a place in a frame, and those never live together share one.
/// Inside a combining function a scalar has a cell for each pair of elements, since all pairs are combined at once.
struct Plan {
  explicit Plan(ir::Function traced);

  ir::Function function;
  codegen::Origins origins;
  std::vector<std::size_t> places;
  std::size_t cells = 0;
};

class Frame {
 public:
  explicit Frame(const Plan& plan) : plan_(plan), cells_(plan.cells) {}

  const ir::Function& function() const { return plan_.function; }
  Cell* operator[](ir::Value value) { return cells_.data() + plan_.places[value]; }
  int size(ir::Value value) const { return function().type(value).size(); }

  /// Runs a constant or an elementwise operation on `count` cells.
  void compute(const ir::Op& op, int count);

 private:
  const Plan& plan_;
  std::vector<Cell> cells_;
};

}  // namespace tegula::cpu

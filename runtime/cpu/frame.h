// Where a program keeps its values.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "codegen/analysis/origins.h"
#include "runtime/cpu/compute.h"
#include "runtime/cpu/scratch.h"

namespace tegula::cpu {

/// A function made ready to interpret: each value has a place in a frame, and those never live together share one.
/// Inside a function of scalars a value has a cell for each element, since all elements go through it together.
struct Plan {
  explicit Plan(ir::Function traced);

  ir::Function function;
  codegen::Origins origins;
  std::vector<std::size_t> places;
  std::size_t cells = 0;
};

/// Some of a value's cells: the first `count`, or else those that are listed.
struct Elements {
  int count;
  const int* listed = nullptr;

  int operator[](int k) const { return listed ? listed[k] : k; }
};

class Frame {
 public:
  explicit Frame(const Plan& plan) : plan_(plan), cells_(plan.cells) {}

  const ir::Function& function() const { return plan_.function; }
  Cell* operator[](ir::Value value) { return cells_.data() + plan_.places[value]; }
  int size(ir::Value value) const { return function().type(value).size(); }

  Scratch& scratch(ir::Value origin) { return scratch_[origin]; }

  void fill(ir::Value value, Elements elements, Cell cell);
  /// Runs a constant, an elementwise operation or the broadcast of a scalar.
  void compute(const ir::Op& op, Elements elements);
  /// The same for an operation that `may_overflow`, and says whether any element did.
  bool compute_and_overflow(const ir::Op& op, Elements elements);

 private:
  /// Calls `run(operands, result)` with the elements side by side.
  template <class Run>
  void in_rows(const ir::Op& op, Elements elements, const Run& run);

  const Plan& plan_;
  std::vector<Cell> cells_;
  std::vector<Cell> rows_;
  std::map<ir::Value, Scratch> scratch_;
};

}  // namespace tegula::cpu

// What each operation on single elements means.
#pragma once

#include "dsl/ir/ir.h"

namespace tegula::cpu {

using ir::Cell;

/// Applies an elementwise operation to `count` elements of each operand. It never traps.
void compute(const ir::Function& function, const ir::Op& op, ir::ArrayRef<const Cell*> operands, Cell* result,
             int count);

/// The same for an operation that `may_overflow`, and says whether any element did.
bool compute_and_overflow(ir::Opcode opcode, const Cell* a, const Cell* b, Cell* result, int count);

/// What an atomic leaves in memory. `expected` is for atomic_cas.
Cell updated(ir::Opcode opcode, DType dtype, Cell old, Cell expected, Cell value);

/// The length of Python's `range(start, stop, step)`, and 0 for a step of 0.
std::uint64_t trip_count(Cell start, Cell stop, Cell step, DType dtype);

}  // namespace tegula::cpu

// How a dot is cut into instructions, and so which layouts its operands and its sums have.
//
// Number the terms of a dot by the bits of [batch, m, n, k]. Each of those bits belongs to one instruction, or tells
// warps apart, or counts the instructions that a warp runs in turn. A block's own index is the term's without one axis.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "codegen/layout/layout.h"

namespace tegula::codegen {

/// From the most widely available to the fastest.
enum class DotMethod : std::uint8_t { fma, mma, wgmma };

/// What passes/stage_operands.h decides about a dot, and keeps in its numbers.
struct DotChoice {
  bool tf32;
  DotMethod method;
  /// Whether warps take different rows as long as there are any, which suits a left operand in registers.
  bool rows_first;
  /// Of one wgmma.
  int most_columns;

  static DotChoice from(const ir::Op& dot) {
    return {dot.numbers[0] != 0, static_cast<DotMethod>(dot.numbers[1]), dot.numbers[2] != 0,
            static_cast<int>(dot.numbers[3])};
  }
  ir::Numbers numbers() const { return {tf32 ? 1 : 0, static_cast<int>(method), rows_first ? 1 : 0, most_columns}; }
};

/// A multiprocessor's registers.
inline constexpr int register_file = 64 << 10;

/// What a thread must start with for ptxas to accept a wgmma of this many columns.
constexpr int registers_for(int columns) { return columns / 2 + 32; }

/// The registers that all threads together fill for the dots in a loop's body: their sums, and the left operands that
/// come from outside the loop.
int words_for_dots(const ir::Function& function, const ir::Region& body, llvm::function_ref<bool(ir::Value)> is_outer);

/// The fastest method, up to `best`, that has an instruction for this dot.
DotMethod choose_method(const ir::Function& function, const ir::Op& dot, DotMethod best, int thread_bits);

struct DotPlan {
  struct Block {
    /// From a term to the block's element.
    LinearMap element;
    /// The terms that one instruction takes from each register and thread. Where the block is smaller than the
    /// instruction, a register's image may be 0 too.
    Layout instruction;
  };

  DotPlan(const ir::Function& function, const ir::Op& dot, int thread_bits);

  /// The layout of what the instructions for these bits of `along`, and all of `across`, take from a block.
  Layout layout(const Block& block, ir::ArrayRef<std::uint32_t> steps) const;
  Layout layout(const Block& block) const { return layout(block, along); }
  const Block& operand(std::size_t index) const { return index == 0 ? a : index == 1 ? b : sums; }

  DotChoice choice;
  Block a, b, sums;
  /// The bits that lead from one instruction to the next: to other sums, and further along k.
  LinearMap across, along;
  /// Of the sums that one instruction gives.
  int columns = 1;
  /// Of the whole of k.
  int depth_bits = 0;
};

}  // namespace tegula::codegen

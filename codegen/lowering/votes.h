// Combines values across a warp's lanes by redux, vote and ballot, which are quicker than a shuffle for each bit.
#pragma once

#include <optional>

#include "codegen/lowering/thread_builder.h"

namespace tegula::codegen {

/// A combining function that is one operation on integers or flags, and how many bits its operands are known to fit.
class Tally {
 public:
  static std::optional<Tally> of(const ThreadBuilder& b, Combiner combiner);

  /// Notes that each value now stands for twice as many elements.
  void fold() { bits_ += opcode_ == ir::Opcode::add ? 1 : 0; }

  /// Whether `poll` is quicker than shuffles over this many bits of the lane's number.
  bool polls(int lane_bits_combined) const;
  /// Combines x over the lanes that a uint32 names, by a ballot for each of its bits.
  ir::Value poll(ThreadBuilder& b, ir::Value x, ir::Value lanes) const;

  /// Combines x over the bits of the axis that lanes hold, and warps too if a barrier can count them, and takes those
  /// out of the layout. It does nothing if shuffles are as quick.
  void reduce(ThreadBuilder& b, ir::Value& x, Layout& layout, const LinearMap& axis);

 private:
  Tally(ir::Opcode opcode, DType dtype, int bits) : opcode_(opcode), dtype_(dtype), bits_(bits) {}

  bool is_logic() const { return bits_ == 1 && (opcode_ == ir::Opcode::bit_or || opcode_ == ir::Opcode::bit_and); }
  ir::Value vote(ThreadBuilder& b, ir::Value x, bool whole_program) const;
  ir::Value redux(ThreadBuilder& b, ir::Value x, std::uint32_t copies) const;

  ir::Opcode opcode_;
  DType dtype_;
  int bits_;
};

/// A uint32 that names the lanes whose numbers differ from this one's only in these bits.
ir::Value lanes_near(ThreadBuilder& b, std::uint32_t bits);
/// Those that are below this one, or above it.
ir::Value lanes_beside(ThreadBuilder& b, bool above);

/// Whether every element of a block is 0 or 1, as far as its definition shows.
bool holds_flags(const ir::Function& function, ir::ArrayRef<const ir::Op*> definitions, ir::Value block);

}  // namespace tegula::codegen

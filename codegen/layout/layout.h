// How a block is spread over a program's threads.
//
// Register r of thread t holds the element whose row-major index is registers(r) ^ threads(t). A layout knows no shape,
// so a reshape leaves it alone, and permuting, broadcasting and reducing each compose it with one more map.
#pragma once

#include "codegen/layout/linear_map.h"

namespace tegula::codegen {

inline constexpr int lane_bits = 5;
inline constexpr int warp_group_bits = 7;
inline constexpr int group_threads = 1 << warp_group_bits;
inline constexpr int group_warps = 1 << (warp_group_bits - lane_bits);
inline constexpr int max_vector_bytes = 16;

struct Layout {
  /// No image is 0: a thread holds an element once.
  LinearMap registers;
  /// Lanes, then warps. Threads that differ only in bits whose image is 0 hold the same elements, and the one that has
  /// none of those bits set owns them.
  LinearMap threads;

  /// Deals out index bits in this order: `vector_bits` of them to registers, then to threads, then to registers again.
  static Layout blocked(ir::ArrayRef<std::uint32_t> order, int vector_bits, int thread_bits);

  int register_bits() const { return static_cast<int>(registers.size()); }
  int thread_bits() const { return static_cast<int>(threads.size()); }
  ir::ArrayRef<std::uint32_t> lanes() const { return ir::ArrayRef<std::uint32_t>(threads).take_front(lane_bits); }
  ir::ArrayRef<std::uint32_t> warps() const { return ir::ArrayRef<std::uint32_t>(threads).drop_front(lane_bits); }
  /// The bits of a thread's number that make no difference to what it holds.
  std::uint32_t replicated() const;

  /// The layout of the block whose element map(i) stands where element i does in this one.
  Layout through(ir::ArrayRef<std::uint32_t> map) const;
  /// The same elements in each thread, with these bits, which registers hold, moved to the lowest registers.
  Layout leading_with(ir::ArrayRef<std::uint32_t> bits) const;
  /// The layout with those of these bits that warps hold moved to lanes that are free, if allowed, or else to
  /// registers.
  Layout out_of_warps(ir::ArrayRef<std::uint32_t> bits, bool use_lanes) const;
  /// Where a reduction over these bits leaves floats. If many lanes or warps would each end up with the same many
  /// results, they share those out instead. The bits are gone from the registers, and from the threads that now hold
  /// others.
  Layout scattered(ir::ArrayRef<std::uint32_t> bits) const;
  /// With one more index bit, which goes to threads that hold copies, or else to the lowest registers.
  Layout with(std::uint32_t bit) const;
  /// The layout in which threads that held copies share out the registers, as far as those go.
  Layout without_copies() const;
  /// As many of these bits, from the first on, as registers hold.
  ir::ArrayRef<std::uint32_t> held_in_registers(ir::ArrayRef<std::uint32_t> bits) const;

  friend bool operator==(const Layout&, const Layout&) = default;
};

/// By value.
using Layouts = std::vector<Layout>;

/// The index bits of one dimension, lowest first.
LinearMap axis_bits(const ir::Type& type, int axis);
/// From an element's index to the index of what it is reduced into.
LinearMap without_axis(const ir::Type& type, int axis);

}  // namespace tegula::codegen

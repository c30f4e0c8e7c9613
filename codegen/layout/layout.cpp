#include "codegen/layout/layout.h"

namespace tegula::codegen {

using Map = ir::ArrayRef<std::uint32_t>;

Layout Layout::blocked(Map order, int vector_bits, int thread_bits) {
  Layout layout;
  for (const std::uint32_t bit : order) {
    const bool to_thread = layout.register_bits() >= vector_bits && layout.thread_bits() < thread_bits;
    (to_thread ? layout.threads : layout.registers).push_back(bit);
  }
  layout.threads.resize(thread_bits);
  return layout;
}

std::uint32_t Layout::replicated() const {
  std::uint32_t bits = 0;
  for (int bit = 0; bit < thread_bits(); ++bit) bits |= threads[bit] == 0 ? 1U << bit : 0;
  return bits;
}

Layout Layout::through(Map map) const {
  Layout mapped{compose(map, registers), compose(map, threads)};
  llvm::erase_if(mapped.registers, [](std::uint32_t image) { return image == 0; });
  return mapped;
}

Layout Layout::leading_with(Map bits) const {
  Layout reordered = *this;
  llvm::erase_if(reordered.registers, [&](std::uint32_t bit) { return llvm::is_contained(bits, bit); });
  reordered.registers.insert(reordered.registers.begin(), bits.begin(), bits.end());
  return reordered;
}

Layout Layout::out_of_warps(Map bits, bool use_lanes) const {
  Layout moved = *this;
  for (const std::uint32_t bit : bits) {
    const int warp_bit = position(warps(), bit);
    if (warp_bit < 0) continue;
    moved.threads[lane_bits + warp_bit] = 0;
    const int free_lane = use_lanes ? position(moved.lanes(), 0) : -1;
    (free_lane < 0 ? moved.registers.emplace_back() : moved.threads[free_lane]) = bit;
  }
  return moved;
}

Layout Layout::scattered(Map bits) const {
  const auto is_reduced = [&](std::uint32_t bit) { return llvm::is_contained(bits, bit); };
  Layout shared = *this;
  llvm::erase_if(shared.registers, is_reduced);
  const auto share_among = [&](int first, int end) {
    constexpr int least_bits = 3;
    const auto count = std::count_if(threads.begin() + first, threads.begin() + end, is_reduced);
    if (shared.register_bits() < least_bits || count < least_bits) return;
    for (int bit = first; bit < end && !shared.registers.empty(); ++bit) {
      if (is_reduced(threads[bit])) shared.threads[bit] = shared.registers.pop_back_val();
    }
  };
  share_among(0, lane_bits);
  share_among(lane_bits, thread_bits());
  return shared;
}

Layout Layout::with(std::uint32_t bit) const {
  Layout grown = *this;
  if (const int spare = position(threads, 0); spare >= 0) {
    grown.threads[spare] = bit;
  } else {
    grown.registers.insert(grown.registers.begin(), bit);
  }
  return grown;
}

Layout Layout::without_copies() const {
  Layout spread = *this;
  for (std::uint32_t& image : spread.threads) {
    if (image == 0 && !spread.registers.empty()) image = spread.registers.pop_back_val();
  }
  return spread;
}

Map Layout::held_in_registers(Map bits) const {
  return bits.take_while([&](std::uint32_t bit) { return llvm::is_contained(registers, bit); });
}

LinearMap axis_bits(const ir::Type& type, int axis) {
  LinearMap bits = identity(type.first_bit(axis - 1));
  bits.erase(bits.begin(), bits.begin() + type.first_bit(axis));
  return bits;
}

LinearMap without_axis(const ir::Type& type, int axis) {
  const int dropped = ir::log2(type.shape[axis]);
  LinearMap map = identity(type.index_bits() - dropped);
  map.insert(map.begin() + type.first_bit(axis), dropped, 0);
  return map;
}

}  // namespace tegula::codegen

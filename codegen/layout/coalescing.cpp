#include "codegen/layout/coalescing.h"

#include <algorithm>

namespace tegula::codegen {
namespace {

constexpr int sector_bytes = 32;
constexpr int instruction_cost = 4;

}  // namespace

Coalescing::Coalescing(const ir::Function& function, const ir::Op& op, const Contiguity& contiguity)
    : itemsize_(function.dtype(op.operands[0]).element_ty().itemsize()) {
  const auto& [likely, proven] = contiguity;
  const int most_bytes = op.is_atomic() ? op.access.width * itemsize_ : max_vector_bytes;
  const Pattern& addresses = proven[op.operands[0]];
  for (const std::uint32_t bit : addresses.run(itemsize_)) {
    const int bytes = 2 * itemsize_ << vector_.size();
    const Pattern starts = addresses.keeping(reach(vector_) | bit);
    if (bytes > most_bytes || starts.alignment < ir::log2(bytes) ||
        (proven[op.operands[1]].constant_bits() & bit) == 0) {
      break;
    }
    vector_.push_back(bit);
  }

  const Pattern& usual = likely[op.operands[0]];
  llvm::append_range(run_, usual.run(itemsize_));
  if (run_.size() < vector_.size() || !std::equal(vector_.begin(), vector_.end(), run_.begin())) run_ = vector_;
  constant_ = usual.constant_bits();

  order_ = identity(function.type(op.operands[0]).index_bits());
  llvm::stable_sort(order_, [&](std::uint32_t a, std::uint32_t b) {
    const auto rank = [&](std::uint32_t bit) {
      const std::int64_t distance = std::abs(std::max(usual.steps[ir::log2(bit)].value_or(0), -INT64_MAX));
      return std::tuple(llvm::find(run_, bit), (constant_ & bit) != 0, distance == 0 ? INT64_MAX : distance);
    };
    return rank(a) < rank(b);
  });
}

Layout Coalescing::best_layout(int thread_bits) const {
  // Every thread gets work before any gets a vector.
  const int spare_bits = std::max(static_cast<int>(order_.size()) - thread_bits, 0);
  return best_layout(vector().take_front(spare_bits), thread_bits);
}

Layout Coalescing::best_layout(ir::ArrayRef<std::uint32_t> vector, int thread_bits) const {
  LinearMap order(vector.begin(), vector.end());
  append_missing(order, order_);
  return Layout::blocked(order, static_cast<int>(vector.size()), thread_bits);
}

Layout Coalescing::spread_layout(ir::ArrayRef<std::uint32_t> vector, int thread_bits) const {
  LinearMap order(vector.begin(), vector.end());
  append_missing(order, order_);
  const auto warps = std::min(order.begin() + vector.size() + lane_bits, order.end());
  std::rotate(warps, std::max(warps, order.end() - (thread_bits - lane_bits)), order.end());
  return Layout::blocked(order, static_cast<int>(vector.size()), thread_bits);
}

int Coalescing::cost_in(const Layout& layout) const {
  const int vector_bits = static_cast<int>(vector_in(layout).size());
  const int bytes = itemsize_ << vector_bits;
  const auto in_lanes = [&](std::uint32_t bit) { return llvm::is_contained(layout.lanes(), bit); };
  const int unbroken = bytes << ir::ArrayRef<std::uint32_t>(run_).drop_front(vector_bits).take_while(in_lanes).size();
  const int addresses = 1 << std::popcount(reach(layout.lanes()) & ~constant_);
  const int sectors = addresses * bytes / std::min(unbroken, sector_bytes);
  return (instruction_cost + sectors) << (layout.register_bits() - vector_bits);
}

}  // namespace tegula::codegen

#include "codegen/layout/swizzle.h"

#include <algorithm>

namespace tegula::codegen {
namespace {

constexpr int bank_bytes = 4;
constexpr int row_bytes = 32 * bank_bytes;

/// The index bits of the lanes that the hardware serves together, when each accesses this many bytes.
LinearMap served_together(const Layout& layout, int bytes) {
  LinearMap bits;
  for (const std::uint32_t bit : layout.lanes().take_front(ir::log2(row_bytes / std::max(bytes, bank_bytes)))) {
    if (bit != 0) bits.push_back(bit);
  }
  return bits;
}

}  // namespace

Staging plan_staging(const Layout& from, const Layout& to, int itemsize) {
  LinearMap order;  // index bits, from the lowest bit of the place upward
  Staging staging;
  const std::size_t vector_bits = ir::log2(max_vector_bytes / itemsize);
  for (const std::uint32_t bit : to.registers) {
    if (llvm::is_contained(from.registers, bit) && order.size() < vector_bits) order.push_back(bit);
  }
  staging.store_vector = order;
  append_missing(order, to.registers);
  order.resize(std::min(order.size(), vector_bits));
  staging.load_vector = order;

  // The loading lanes come next, which spreads them over the banks.
  const LinearMap storing = served_together(from, itemsize << staging.store_vector.size());
  append_missing(order, served_together(to, itemsize << order.size()));
  append_missing(order, storing);
  append_missing(order, from.threads);
  append_missing(order, from.registers);
  staging.places = invert(order, std::bit_width(reach(order)));

  // A storing lane that only changes the row also takes a bank that no other storing lane changes.
  const std::size_t row_bits = ir::log2(row_bytes / itemsize);
  std::size_t spare = std::max<std::size_t>(staging.load_vector.size(), ir::log2(std::max(bank_bytes / itemsize, 1)));
  for (const std::uint32_t bit : storing) {
    std::uint32_t& place = staging.places[ir::log2(bit)];
    if (place >> row_bits == 0) continue;
    while (spare < row_bits && llvm::is_contained(storing, order[spare])) ++spare;
    if (spare < row_bits) place ^= 1U << spare++;
  }
  return staging;
}

}  // namespace tegula::codegen

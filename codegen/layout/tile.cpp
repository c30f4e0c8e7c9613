#include "codegen/layout/tile.h"

namespace tegula::codegen {

Tile Tile::of(int index_bits, ir::ArrayRef<std::uint32_t> inner, ir::ArrayRef<std::uint32_t> outer, int itemsize,
              int most_row_bytes) {
  const auto row = inner.take_front(ir::log2(std::min(most_row_bytes, max_row_bytes) / itemsize));
  LinearMap order(row.begin(), row.end());
  llvm::append_range(order, outer);
  append_missing(order, inner);
  append_missing(order, identity(index_bits));
  return {invert(order, index_bits), itemsize, itemsize << row.size()};
}

Tile Tile::from(const ir::Op& op) {
  const ir::Numbers& n = op.numbers;
  return {LinearMap(n.begin() + 3, n.end()), static_cast<int>(n[0]), static_cast<int>(n[1]), n[2] != 0};
}

ir::Numbers Tile::numbers() const {
  ir::Numbers all = {itemsize, row_bytes, described ? 1 : 0};
  llvm::append_range(all, places);
  return all;
}

LinearMap Tile::swizzled() const {
  const int pieces = std::max(row_bytes / max_vector_bytes, 1);
  LinearMap map = places;
  for (std::uint32_t& place : map) {
    const std::uint32_t line = place * itemsize / max_row_bytes;
    place ^= line % pieces * max_vector_bytes / itemsize;
  }
  return map;
}

LinearMap Tile::vector() const {
  return invert(places, std::min(ir::log2(max_vector_bytes / itemsize), static_cast<int>(places.size())));
}

Layout Tile::best_layout(int thread_bits) const {
  const int index_bits = static_cast<int>(places.size());
  const int vector_bits = std::clamp(index_bits - thread_bits, 0, static_cast<int>(vector().size()));
  return Layout::blocked(invert(places, index_bits), vector_bits, thread_bits);
}

}  // namespace tegula::codegen

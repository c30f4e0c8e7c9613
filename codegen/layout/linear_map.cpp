#include "codegen/layout/linear_map.h"

namespace tegula::codegen {

using Map = ir::ArrayRef<std::uint32_t>;

LinearMap identity(int bits) {
  LinearMap map;
  for (int bit = 0; bit < bits; ++bit) map.push_back(1U << bit);
  return map;
}

std::uint32_t image_of(Map map, std::uint32_t x) {
  std::uint32_t y = 0;
  for (std::size_t bit = 0; bit < map.size(); ++bit) y ^= x >> bit & 1 ? map[bit] : 0;
  return y;
}

LinearMap compose(Map outer, Map inner) {
  LinearMap map;
  for (const std::uint32_t image : inner) map.push_back(image_of(outer, image));
  return map;
}

std::optional<std::uint32_t> preimage_of(Map map, std::uint32_t y) {
  // Gaussian elimination. Each row has a leading bit that later rows lack.
  struct Row {
    std::uint32_t x, y;
  };
  ir::SmallVector<Row, 32> rows;
  const auto reduced = [&](Row row) {
    for (const Row& pivot : rows) {
      if ((row.y ^ pivot.y) < row.y) row = {row.x ^ pivot.x, row.y ^ pivot.y};
    }
    return row;
  };
  for (std::size_t bit = 0; bit < map.size(); ++bit) {
    if (const Row row = reduced({1U << bit, map[bit]}); row.y != 0) rows.push_back(row);
  }
  const Row rest = reduced({0, y});
  return rest.y == 0 ? std::optional(rest.x) : std::nullopt;
}

LinearMap invert(Map map, int bits) {
  LinearMap inverse;
  for (const std::uint32_t bit : identity(bits)) inverse.push_back(preimage_of(map, bit).value_or(0));
  return inverse;
}

LinearMap locate(Map holders, Map images) { return compose(invert(holders, std::bit_width(reach(images))), images); }

void append_missing(LinearMap& map, Map images) {
  for (const std::uint32_t image : images) {
    if (image != 0 && !llvm::is_contained(map, image)) map.push_back(image);
  }
}

int position(Map map, std::uint32_t y) {
  const auto* found = llvm::find(map, y);
  return found == map.end() ? -1 : static_cast<int>(found - map.begin());
}

std::uint32_t reach(Map map) {
  std::uint32_t bits = 0;
  for (const std::uint32_t image : map) bits |= image;
  return bits;
}

}  // namespace tegula::codegen

#include "codegen/lowering/tiles.h"

#include "codegen/lowering/exchange.h"

namespace tegula::codegen {

using namespace ir;
using Bits = ArrayRef<std::uint32_t>;

namespace {

/// One load instruction: the layout that it fills, and the element that each thread must point to.
struct Reading {
  Layout filled, pointed;
  Access access;
};

Reading by_vectors(const Tile& tile, const Layout& layout) {
  const LinearMap piece = tile.vector();
  const Bits vector = layout.held_in_registers(piece);
  const Layout ordered = layout.leading_with(vector);
  return {ordered, ordered, {.shared = true, .width = 1 << vector.size()}};
}

/// ldmatrix gives each lane one word of each of up to four matrices. `rows` are the bits that choose a matrix's row.
Reading by_matrices(const Layout& ordered, std::size_t word_bits, Bits rows, Access::Matrices form) {
  const Bits matrices = Bits(ordered.registers).drop_front(word_bits).take_front(2);
  Layout pointed = ordered;
  std::fill_n(pointed.threads.begin(), lane_bits, 0);
  llvm::copy(matrices, llvm::copy(rows, pointed.threads.begin()));
  std::fill_n(pointed.registers.begin(), word_bits + matrices.size(), 0);
  return {ordered, pointed, {.shared = true, .width = 1 << (word_bits + matrices.size()), .matrices = form}};
}

Reading plan_reading(const Tile& tile, const Layout& layout) {
  const LinearMap piece = tile.vector();
  const Bits lanes = layout.lanes();
  if (tile.itemsize > 4 || tile.itemsize << piece.size() < max_vector_bytes) return by_vectors(tile, layout);

  const Bits word = Bits(piece).drop_back(2);
  if (layout.held_in_registers(word) == word && lanes.take_front(2) == Bits(piece).take_back(2)) {
    return by_matrices(layout.leading_with(word), word.size(), lanes.drop_front(2), Access::Matrices::plain);
  }
  if (tile.itemsize == 2 && layout.register_bits() > 0 && lanes.drop_front(2) == Bits(piece)) {
    return by_matrices(layout, 1, {layout.registers[0], lanes[0], lanes[1]}, Access::Matrices::transposed);
  }
  return by_vectors(tile, layout);
}

void publish(ThreadBuilder& b, const Tile& tile) {
  if (tile.described) b.append({Opcode::publish_tiles});
}

}  // namespace

Value read_tile(ThreadBuilder& b, Value start, const Tile& tile, const Layout& layout, const Shift& shift) {
  const Reading reading = plan_reading(tile, layout);
  const Value block = b.load_shared(b.address(start, tile.swizzled(), reading.pointed, shift), reading.access);
  return exchange(b, {block}, reading.filled, layout).front();
}

void write_tile(ThreadBuilder& b, Value start, const Tile& tile, const Layout& layout, Value block) {
  const auto [ordered, pointed, access] = by_vectors(tile, layout);
  b.write_shared(Opcode::store, b.address(start, tile.swizzled(), pointed), b.owned(b.filled(int1, 1, block), ordered),
                 exchange(b, {block}, layout, ordered).front(), access.width);
  publish(b, tile);
}

void copy_tile(ThreadBuilder& b, Value start, const Tile& tile, const Layout& layout, const Source& source) {
  const Value to = b.address(start, tile.swizzled(), layout);
  const Value all = b.filled(int1, 1, to);
  Op copy{Opcode::copy_async, {source.pointers, source.mask, b.owned(source.other ? source.mask : all, layout), to}};
  copy.access.width = source.width;
  b.append(std::move(copy));
  if (!source.other) return;
  const Value masked = b.owned(b.compute(Opcode::bit_xor, {source.mask, all}), layout);
  b.write_shared(Opcode::store, to, masked, *source.other, source.width);
  publish(b, tile);
}

}  // namespace tegula::codegen

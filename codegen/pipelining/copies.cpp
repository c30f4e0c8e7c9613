#include "codegen/pipelining/copies.h"

#include <llvm/ADT/DenseSet.h>

namespace tegula::codegen {

using namespace ir;

namespace {

constexpr int least_copy_bytes = 4;
/// A smaller block is better off in registers, unless a dot needs it in a tile.
constexpr int least_tile_bytes = 1024;

}  // namespace

Tile tile_along(const Type& type, const Coalescing& access) {
  ArrayRef<std::uint32_t> run = access.run();
  // A mask bounds each dimension on its own, so a run that has filled a row does not go on into the next.
  for (int axis = 0; axis < type.rank(); ++axis) {
    const LinearMap bits = axis_bits(type, axis);
    const bool fills_row = type.shape[axis] * type.dtype.itemsize() >= max_row_bytes;
    if (fills_row && run.take_front(bits.size()).equals(bits)) run = run.take_front(bits.size());
  }
  LinearMap rows = identity(type.index_bits());
  llvm::erase_if(rows, [&](std::uint32_t bit) { return llvm::is_contained(run, bit); });
  return Tile::of(type.index_bits(), run, rows, type.dtype.itemsize());
}

Copy Copy::of(const Function& function, const Region& body, const Op& load, const Coalescing& access) {
  Copy copy{load.result(), tile_along(function.type(load.result()), access), 1, std::nullopt};
  for (const Op& op : llvm::reverse(body.ops)) {
    if (op.opcode == Opcode::write_tile && op.operands[0] == load.result())
      copy = {load.result(), Tile::from(op), 1, op.operands[1]};
  }
  const LinearMap piece = copy.tile.vector();
  const ArrayRef<std::uint32_t> vector = access.vector();
  copy.width <<= std::mismatch(vector.begin(), vector.end(), piece.begin(), piece.end()).first - vector.begin();
  return copy;
}

bool Copy::is_asynchronous() const {
  const bool is_worth_it = buffer || (tile.bytes() >= least_tile_bytes && width > 1);
  return is_worth_it && width * tile.itemsize >= least_copy_bytes;
}

std::vector<const Op*> loads_for(const Op& loop, llvm::function_ref<bool(const Op&)> is_user, bool and_yields) {
  const Region& body = loop.regions[0];
  llvm::DenseSet<Value> needed;
  if (and_yields) needed.insert(body.yields.begin(), body.yields.end());
  std::vector<const Op*> loads;
  for (const Op& op : llvm::reverse(body.ops)) {
    const bool is_needed = llvm::any_of(op.results, [&](Value result) { return needed.contains(result); });
    if (is_needed && op.opcode == Opcode::load) loads.insert(loads.begin(), &op);
    const bool holds_user = llvm::any_of(op.regions, [&](const Region& inner) { return contains(inner, is_user); });
    if (is_user(op) || holds_user || (is_needed && op.opcode != Opcode::load)) {
      for_each_use(op, [&](Value value) { needed.insert(value); });
    }
  }
  return loads;
}

std::size_t read_copies(Builder& b, Region& body, ArrayRef<Copy> copies, ArrayRef<Value> starts) {
  Substitution replaced;
  for (auto [copy, start] : llvm::zip(copies, starts)) {
    if (const std::optional<Value>& buffer = copy.buffer) replaced[*buffer] = start;
    Tile tile = copy.tile;
    tile.described = false;
    replaced[copy.loaded] = b.make(Opcode::read_tile, start, b.type(copy.loaded), tile.numbers());
  }
  const std::size_t top = b.region().ops.size();
  for (Op& op : body.ops) {
    const bool is_replaced = op.opcode == Opcode::write_tile ? replaced.count(op.operands[1]) > 0
                                                             : !op.results.empty() && replaced.count(op.result()) > 0;
    if (!is_replaced) b.append(std::move(op));
  }
  body.ops = b.close().ops;
  substitute(body, replaced);
  return top;
}

}  // namespace tegula::codegen

#include "codegen/passes/store_boxes.h"

#include "codegen/analysis/origins.h"
#include "codegen/layout/coalescing.h"
#include "codegen/layout/shared_buffer.h"
#include "codegen/passes/drop_unused.h"
#include "codegen/passes/rewrite.h"
#include "codegen/pipelining/boxes.h"
#include "codegen/pipelining/copies.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// A smaller tile is stored soon enough, and a larger one would take the room of too many stages.
constexpr std::int64_t least_tile_bytes = 8 << 10, most_tile_bytes = 64 << 10;

/// Whether nothing else in the whole kernel could tell when a store through these arguments lands.
bool is_unobserved(const Function& whole, ArrayRef<Value> own) {
  if (own.size() != 1 || !llvm::is_contained(whole.body.arguments, own[0])) return false;
  const Origins origins = find_origins(whole);
  const auto meets = [&](const Reach& reach) { return reach.origin == own[0] || reach.origin == unknown_origin; };
  int accesses = 0;
  return !contains(whole.body, [&](const Op& op) {
    if (op.opcode == Opcode::barrier || op.opcode == Opcode::return_ || op.opcode == Opcode::gdc_launch_dependents)
      return true;
    if (llvm::any_of(reaches(whole, origins, op), meets)) ++accesses;
    return accesses > 1 || (op.is_atomic() && op.access.order != "relaxed");
  });
}

class Storer {
 public:
  Storer(const Function& original, const Function& whole, std::vector<TensorMap>& maps)
      : original_(original), whole_(whole), maps_(maps) {}

  /// Appends what takes the place of one of the original's stores, or else gives false.
  bool replace(Builder& b, const Op& store) {
    const Value block = store.operands[2];
    const Type& type = original_.type(block);
    const Coalescing access(original_, store, contiguity_);
    Tile tile = tile_along(type, access);
    if (tile.bytes() < least_tile_bytes || tile.bytes() > most_tile_bytes ||
        access.vector() != ArrayRef<std::uint32_t>(tile.vector()) ||
        !is_unobserved(whole_, origins_[store.operands[0]]))
      return false;
    const Value start = b.function().new_value({type.dtype.pointer()});
    const std::optional<Boxes> boxes = find_boxes(b, definitions_, store, tile, start);
    if (!boxes) return false;

    buffer = {
        Opcode::shared_buffer, {}, {start}, SharedBuffer{tile.bytes(), tile.alignment()}.numbers(), store.location};
    const Numbers plain = tile.numbers();
    tile.described = true;
    b.append({Opcode::await_boxes, {start}});
    b.append({Opcode::write_tile, {block, start}, {}, tile.numbers()});
    const auto by_boxes = [&] {
      for (std::size_t box = 0; box < boxes->operands.size(); ++box) boxes->append(b, Opcode::store_box, box, maps_);
    };
    branch(b, boxes->fit, by_boxes, [&] {
      Op by_vectors = store;
      by_vectors.operands[2] = b.make(Opcode::read_tile, start, type, plain);
      b.append(std::move(by_vectors));
    });
    return true;
  }

  std::optional<Op> buffer;

 private:
  const Function& original_;
  const Function& whole_;
  std::vector<TensorMap>& maps_;
  std::vector<const Op*> definitions_ = find_definitions(original_);
  Origins origins_ = find_origins(original_);
  Contiguity contiguity_ = find_contiguity(original_);
};

}  // namespace

void store_boxes(Function& function, const Function& whole, std::vector<TensorMap>& maps) {
  const Function original = function;
  Storer storer(original, whole, maps);
  Builder b(function);
  const auto takes_slots = [](const Op& op) { return op.opcode == Opcode::await_signal; };
  for (auto [loop, copy] : llvm::zip(original.body.ops, function.body.ops)) {
    if (!loop.is_loop()) continue;
    const Region& body = loop.regions[0];
    if (llvm::any_of(body.ops, takes_slots) || !contains(body, takes_slots)) continue;
    b.open(body.arguments);
    for (const Op& op : body.ops) {
      b.location = op.location;
      // One tile is all that there is room for.
      if (op.opcode != Opcode::store || storer.buffer || !storer.replace(b, op)) b.append(op);
    }
    copy.regions[0] = b.close(body.yields);
  }
  std::vector<Op>& ops = function.body.ops;
  if (const std::optional<Op>& buffer = storer.buffer) {
    ops.insert(ops.begin(), *buffer);
    ops.push_back({Opcode::await_boxes, buffer->results, {}, {}, buffer->location});
  }
  drop_unused(function);
}

}  // namespace tegula::codegen

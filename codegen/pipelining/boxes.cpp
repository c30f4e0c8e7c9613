#include "codegen/pipelining/boxes.h"

namespace tegula::codegen {

using namespace ir;
using Bits = ArrayRef<std::uint32_t>;

namespace {

/// A swizzle needs rows this long, and repeats after 2^3 of them.
constexpr int least_row_bytes = 32, least_row_bits = 3;
constexpr int most_box_bits = 4;

/// How many of these index bits, from the first on, have the steps unit, 2 * unit, 4 * unit and so on.
std::size_t count_doubling(const Strides& strides, Bits bits, Product unit) {
  std::size_t count = 0;
  for (; count < bits.size() && strides[ir::log2(bits[count])] == unit; unit.factor *= 2) ++count;
  return count;
}

class BoxFinder {
 public:
  BoxFinder(Builder& b, ArrayRef<const Op*> definitions, const Tile& tile)
      : b_(b),
        definitions_(definitions),
        tile_(tile),
        strides_(b, definitions),
        order_(invert(tile.places, static_cast<int>(tile.places.size()))) {}

  std::optional<Boxes> find(Value pointers, Value mask, Value start) {
    const std::optional<Product> stride = cut(pointers);
    if (!stride || !read_mask(mask)) return std::nullopt;
    for (const std::uint32_t corner : {0U, reach(boxes_)}) strides_.require(strides_.elements.at(mask, corner));
    const Value bytes = strides_.evaluate(*stride);
    const Value kept = b_.compute(Opcode::bit_and, {bytes, b_.constant(uint64, TensorMap::stride_bits)});
    strides_.require(b_.compute(Opcode::eq, {bytes, kept}));

    std::vector<Values> operands;
    for (std::uint32_t box = 0; box < 1U << boxes_.size(); ++box) {
      const std::uint32_t corner = image_of(boxes_, box);
      const Value tile = b_.compute(Opcode::offset, {start, b_.constant(int32, image_of(tile_.places, corner))});
      const Value row_bytes = b_.compute(Opcode::mul, {extent(columns_, corner), b_.constant(int32, tile_.itemsize)});
      operands.push_back({tile, address(pointers, corner), bytes, extent(rows_, corner), row_bytes});
    }
    return Boxes{{tile_.row_bytes, 1 << rows_.size(), *stride}, strides_.holds(), std::move(operands)};
  }

 private:
  /// A part of the mask that ends the rows or the columns: `index < limit`, or `<=`.
  struct Bound {
    const Op* comparison;
    /// From the access's index to the comparison's.
    LinearMap index;
    Strides strides;
  };

  /// Deals the tile's bits out to columns, rows and boxes, and gives the distance between rows.
  std::optional<Product> cut(Value pointers) {
    const std::optional<Strides> strides = strides_.of(pointers);
    columns_ = Bits(order_).take_front(ir::log2(tile_.row_bytes / tile_.itemsize));
    const Bits rest = Bits(order_).drop_front(columns_.size());
    if (!strides || tile_.row_bytes < least_row_bytes || rest.empty()) return std::nullopt;
    const Product stride = (*strides)[ir::log2(rest[0])];
    rows_ = rest.take_front(count_doubling(*strides, rest.take_front(ir::log2(TensorMap::max_rows)), stride));
    boxes_ = rest.drop_front(rows_.size());
    const bool is_contiguous = count_doubling(*strides, columns_, {tile_.itemsize}) == columns_.size();
    if (!is_contiguous || rows_.size() < least_row_bits || boxes_.size() > most_box_bits) return std::nullopt;
    return stride;
  }

  bool read_mask(Value mask) { return read_mask(mask, identity(static_cast<int>(order_.size()))); }

  /// Whether the mask is true wherever it is at the boxes' corners and within the bounds, which it collects.
  bool read_mask(Value mask, const LinearMap& index) {
    if (is_uniform(strides_.of(mask))) return true;
    const Op* op = definitions_[mask];
    if (!op) return false;
    if (op->category() == Category::movement) {
      return read_mask(op->operands[0], compose(source_bits(b_.function(), *op), index));
    }
    if (op->opcode == Opcode::bit_and || op->category() == Category::hint) {
      return llvm::all_of(op->operands, [&](Value part) { return read_mask(part, index); });
    }
    if (op->opcode != Opcode::lt && op->opcode != Opcode::le) return false;
    if (is_uniform(strides_.of(op->operands[0]))) return strides_.of_rising(op->operands[1]).has_value();

    const std::optional<Strides> rising = strides_.of_rising(op->operands[0]);
    if (!rising || !is_uniform(strides_.of(op->operands[1]))) return false;
    Bound& bound = bounds_.emplace_back(Bound{op, index, {}});
    for (const std::uint32_t bit : index) bound.strides.push_back(bit == 0 ? Product{} : (*rising)[ir::log2(bit)]);
    return (counts(bound, rows_) && ignores(bound, columns_)) || (counts(bound, columns_) && ignores(bound, rows_));
  }

  static bool counts(const Bound& bound, Bits side) { return count_doubling(bound.strides, side, {1}) == side.size(); }
  static bool ignores(const Bound& bound, Bits side) { return count_doubling(bound.strides, side, {}) == side.size(); }

  /// How many of a box's rows or columns are within the bounds, as an int32. The first one is.
  Value extent(Bits side, std::uint32_t corner) {
    const int length = 1 << side.size();
    Value least = b_.constant(int32, length);
    for (const Bound& bound : bounds_) {
      // A box is whole if a later one starts past its end.
      const auto is_past = [&](std::uint32_t bit) {
        return (corner & bit) == 0 && bound.strides[ir::log2(bit)].factor >= length &&
               bound.strides[ir::log2(bit)].parameters.empty();
      };
      if (!counts(bound, side) || llvm::any_of(boxes_, is_past)) continue;
      const Values& compared = bound.comparison->operands;
      const DType count = integer_type(b_.type(compared[0]).dtype.primitive_bitwidth(), false);
      const Value first = strides_.elements.at(compared[0], image_of(bound.index, corner));
      const Value room = b_.cast(b_.compute(Opcode::sub, {strides_.elements.at(compared[1]), first}), count);
      const int included = bound.comparison->opcode == Opcode::le ? 1 : 0;
      const Value within = b_.cast(b_.compute(Opcode::min, {room, b_.constant(count, length - included)}), int32);
      least = b_.compute(Opcode::min, {least, b_.compute(Opcode::add, {within, b_.constant(int32, included)})});
    }
    return least;
  }

  /// As a uint64.
  Value address(Value pointers, std::uint32_t corner) {
    Value sum = b_.bitcast(strides_.elements.at(pointers), uint64);
    const Strides strides = strides_.of(pointers).value_or(Strides{});
    for (const std::uint32_t bit : boxes_) {
      if ((corner & bit) != 0) sum = b_.compute(Opcode::add, {sum, strides_.evaluate(strides[ir::log2(bit)])});
    }
    return sum;
  }

  Builder& b_;
  ArrayRef<const Op*> definitions_;
  const Tile& tile_;
  StrideFinder strides_;
  LinearMap order_;  // the index bits, by place
  Bits columns_, rows_, boxes_;
  std::vector<Bound> bounds_;
};

}  // namespace

void Boxes::append(Builder& b, Opcode opcode, std::size_t box, std::vector<TensorMap>& maps,
                   ArrayRef<Value> more) const {
  if (!llvm::is_contained(maps, map)) maps.push_back(map);
  Op& op = b.append({opcode, operands[box], {}, {llvm::find(maps, map) - maps.begin(), map.row_bytes, map.rows}});
  llvm::append_range(op.operands, more);
}

std::optional<Boxes> find_boxes(Builder& b, ArrayRef<const Op*> definitions, const Op& access, const Tile& tile,
                                Value start) {
  return BoxFinder(b, definitions, tile).find(access.operands[0], access.operands[1], start);
}

}  // namespace tegula::codegen

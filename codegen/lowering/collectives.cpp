#include "codegen/lowering/collectives.h"

#include "codegen/lowering/exchange.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// Up to 2^3 partial results are quicker to read as vectors than to shuffle.
constexpr int max_gathered_register_bits = 3;

/// The elements that have a bit of the index clear and their partners that have it set, in a layout without that bit.
struct Pairs {
  Values low, high;
  Layout layout;
  int register_bit;  // or -1, if a lane held the bit
};

class Folder {
 public:
  Folder(ThreadBuilder& b, Combiner combiner) : b_(b), combiner_(combiner) {}

  /// With `ordered` unset, two lanes may each call their own element the low one.
  Pairs pair_up(const Values& blocks, const Layout& layout, std::uint32_t bit, bool ordered) {
    Pairs pairs{{}, {}, layout, position(layout.registers, bit)};
    if (pairs.register_bit >= 0) {
      pairs.layout.registers.erase(pairs.layout.registers.begin() + pairs.register_bit);
      for (const Value block : blocks) {
        pairs.low.push_back(b_.half(block, pairs.register_bit, false));
        pairs.high.push_back(b_.half(block, pairs.register_bit, true));
      }
      return pairs;
    }
    const int lane_bit = position(layout.lanes(), bit);
    pairs.layout.threads[lane_bit] = 0;
    for (const Value own : blocks) {
      const Value other = b_.make(Opcode::shuffle_xor, own, b_.type(own), 1 << lane_bit);
      const Value upper = b_.thread_has(lane_bit, own);
      pairs.low.push_back(ordered ? b_.compute(Opcode::select, {upper, other, own}) : own);
      pairs.high.push_back(ordered ? b_.compute(Opcode::select, {upper, own, other}) : other);
    }
    return pairs;
  }

  /// Where two lanes work out the same result, neither may fuse its own element's last multiplication into the sum:
  /// their copies would differ by a rounding.
  Values combine(const Values& left, const Values& right, bool in_two_lanes = false) {
    Op op{Opcode::each, left};
    op.operands.append(right);
    op.regions.push_back(combiner_());
    walk(op.regions[0], [&](Op& inner) {
      if (in_two_lanes && inner.opcode == Opcode::add && b_.type(inner.result()).dtype.is_floating()) {
        inner.opcode = Opcode::add_rn;
      }
    });
    SmallVector<Type> types;
    for (const Value block : left) types.push_back(b_.type(block));
    return b_.append(std::move(op), types).results;
  }

  Values combine(const Pairs& pairs) { return combine(pairs.low, pairs.high, pairs.register_bit < 0); }

  /// Whether the function is one operation that gives the same bits with its operands swapped.
  bool is_symmetric() const {
    const Region body = combiner_();
    constexpr Opcode symmetric[] = {Opcode::add,     Opcode::mul,    Opcode::min,    Opcode::max,
                                    Opcode::bit_and, Opcode::bit_or, Opcode::bit_xor};
    return body.ops.size() == 1 && llvm::is_contained(symmetric, body.ops[0].opcode) &&
           body.ops[0].operands == body.arguments && body.ops[0].results == body.yields;
  }

  /// Each element's combination of all those before it along these bits. The first element gets some other element.
  Values exclusive_scan(const Values& blocks, const Layout& layout, ArrayRef<std::uint32_t> bits, bool reverse) {
    if (llvm::is_contained(layout.warps(), bits[0])) {
      const Layout near = out_of_warps(layout, bits, true);
      return exchange(b_, exclusive_scan(exchange(b_, blocks, layout, near), near, bits, reverse), near, layout);
    }
    Pairs pairs = pair_up(blocks, layout, bits[0], true);
    if (reverse) std::swap(pairs.low, pairs.high);
    const auto spread = [&](Values halves) {
      for (Value& half : halves) half = pairs.register_bit < 0 ? half : b_.doubled(half, pairs.register_bit);
      return halves;
    };
    if (bits.size() == 1) return spread(pairs.low);
    const Values before = exclusive_scan(combine(pairs), pairs.layout, bits.drop_front(), reverse);
    const Values through_low = include(before, pairs.low, pairs.layout, bits.drop_front(), reverse);
    return select(is_after_first(layout, bits[0], reverse), spread(through_low), spread(before));
  }

  /// From an exclusive scan to an inclusive one.
  Values include(const Values& before, const Values& blocks, const Layout& layout, ArrayRef<std::uint32_t> bits,
                 bool reverse) {
    return select(is_after_first(layout, reach(bits), reverse), combine(before, blocks), blocks);
  }

  /// The layout with those of the bits that warps hold moved to lanes that are free, or else to registers.
  static Layout out_of_warps(Layout layout, ArrayRef<std::uint32_t> bits, bool use_lanes) {
    for (const std::uint32_t bit : bits) {
      const int warp_bit = position(layout.warps(), bit);
      if (warp_bit < 0) continue;
      layout.threads[lane_bits + warp_bit] = 0;
      const int free_lane = use_lanes ? position(layout.lanes(), 0) : -1;
      (free_lane < 0 ? layout.registers.emplace_back() : layout.threads[free_lane]) = bit;
    }
    return layout;
  }

 private:
  Value is_after_first(const Layout& layout, std::uint32_t bits, bool reverse) {
    LinearMap along = identity(std::bit_width(bits));
    for (std::uint32_t& bit : along) bit &= bits;
    const Value place = b_.index(compose(along, layout.registers), compose(along, layout.threads));
    return b_.compute(Opcode::ne, {place, b_.filled(int32, reverse ? bits : 0, place)});
  }

  Values select(Value condition, Values chosen, const Values& otherwise) {
    for (auto [block, other] : llvm::zip(chosen, otherwise))
      block = b_.compute(Opcode::select, {condition, block, other});
    return chosen;
  }

  ThreadBuilder& b_;
  Combiner combiner_;
};

}  // namespace

Values lower_reduce(ThreadBuilder& b, Values blocks, Layout layout, const LinearMap& axis, Combiner combiner) {
  Folder folder(b, combiner);
  const bool ordered = !folder.is_symmetric();
  const auto fold_held_by = [&](std::uint32_t held) {
    for (const std::uint32_t bit : axis) {
      if ((held & bit) == 0) continue;
      const Pairs pairs = folder.pair_up(blocks, layout, bit, ordered);
      blocks = folder.combine(pairs);
      layout = pairs.layout;
    }
  };
  const auto fold_within_warps = [&] {
    fold_held_by(reach(layout.registers));
    fold_held_by(reach(layout.lanes()));
  };

  fold_within_warps();
  Layout near = Folder::out_of_warps(layout, axis, false);
  if (near.register_bits() > max_gathered_register_bits) near = Folder::out_of_warps(layout, axis, true);
  blocks = exchange(b, blocks, layout, near);
  layout = near;
  fold_within_warps();
  return blocks;
}

Values lower_scan(ThreadBuilder& b, const Values& blocks, const Layout& layout, const LinearMap& axis, bool reverse,
                  Combiner combiner) {
  if (axis.empty()) return blocks;
  Folder folder(b, combiner);
  return folder.include(folder.exclusive_scan(blocks, layout, axis, reverse), blocks, layout, axis, reverse);
}

Value lower_histogram(ThreadBuilder& b, Value values, Value mask, const Layout& layout, std::int64_t bins,
                      const Layout& result) {
  const Value table = b.shared_buffer(int32, bins);
  const Value own_bins = b.address(table, b.index(result.registers, result.threads));
  // Unless bins are replicated, a thread clears the very ones that it reads. Marked territories are positive.
  const int territory = result.replicated() == 0 ? -1 : 0;
  b.write_shared(Opcode::store, own_bins, b.owned(b.filled(int1, 1, own_bins), result), b.filled(int32, 0, own_bins), 1,
                 territory);

  const DType wide = b.type(values).dtype.primitive_bitwidth() == 64 ? uint64 : uint32;
  const Value bin = b.cast(values, wide);
  const Value counted = b.compute(Opcode::bit_and, {mask, b.compute(Opcode::lt, {bin, b.filled(wide, bins, bin)})});
  b.write_shared(Opcode::atomic_add, b.address(table, bin), b.owned(counted, layout), b.filled(int32, 1, bin), 1);
  return b.load_shared(own_bins, 1, territory);
}

}  // namespace tegula::codegen

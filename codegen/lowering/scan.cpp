// A scan splits off the axis's lowest bits as groups, scans the groups' totals along the other bits, and gives each
// element what came before its group. There is no identity, so where nothing comes before, a select passes it by.
#include "codegen/lowering/collectives.h"
#include "codegen/lowering/exchange.h"
#include "codegen/lowering/votes.h"

namespace tegula::codegen {

using namespace ir;
using Bits = ArrayRef<std::uint32_t>;

namespace {

class Scanner {
 public:
  Scanner(ThreadBuilder& b, Combiner combiner, bool reverse)
      : b_(b), combiner_(combiner), reverse_(reverse), tally_(Tally::of(b, combiner)) {}

  /// For each element, the combination of all those before it along these bits. The first gets some other element.
  Values exclusive(const Values& blocks, const Layout& layout, Bits bits) {
    if (position(layout.registers, bits[0]) >= 0) return across_registers(blocks, layout, bits);
    if (position(layout.lanes(), bits[0]) >= 0) return across_lanes(blocks, layout, bits);
    const Layout near = layout.out_of_warps(bits, true);
    return exchange(b_, exclusive(exchange(b_, blocks, layout, near), near, bits), near, layout);
  }

  /// The blocks, after what comes before them along these bits if anything does.
  Values preceded(const Values& before, const Values& blocks, const Layout& layout, Bits bits) {
    return unless_first(layout, bits, b_.combine(combiner_.copy(), before, blocks), blocks);
  }

 private:
  template <class F>
  static Values map(Values blocks, const F& function) {
    for (Value& block : blocks) block = function(block);
    return blocks;
  }

  /// The groups are pairs of registers.
  Values across_registers(const Values& blocks, const Layout& layout, Bits bits) {
    const int held = position(layout.registers, bits[0]);
    const auto doubled = [&](const Values& halves) {
      return map(halves, [&](Value x) { return b_.doubled(x, held); });
    };
    const Values first = map(blocks, [&](Value x) { return b_.half(x, held, reverse_); });
    const Values second = map(blocks, [&](Value x) { return b_.half(x, held, !reverse_); });
    if (bits.size() == 1) return doubled(first);

    Layout pairs = layout;
    pairs.registers.erase(pairs.registers.begin() + held);
    if (tally_) tally_->fold();
    const Values before = exclusive(b_.combine(combiner_.copy(), first, second), pairs, bits.drop_front());
    return unless_first(layout, bits[0], doubled(preceded(before, first, pairs, bits.drop_front())), doubled(before));
  }

  /// For each element of a group, what comes before it there, and the whole group's total.
  struct Scanned {
    Values within, total;
  };

  /// The groups are as many lanes as hold neighbours.
  Values across_lanes(const Values& blocks, const Layout& layout, Bits bits) {
    const Bits group = bits.take_while([&](std::uint32_t bit) { return position(layout.lanes(), bit) >= 0; });
    Layout groups = layout;
    LinearMap lane_of_place;
    for (const std::uint32_t bit : group) {
      lane_of_place.push_back(1U << position(layout.lanes(), bit));
      groups.threads[position(layout.lanes(), bit)] = 0;
    }
    const bool polls = tally_ && tally_->polls(static_cast<int>(group.size())) && llvm::is_sorted(lane_of_place);
    const auto [within, total] = polls ? by_ballots(*tally_, blocks[0], reach(lane_of_place))
                                       : by_shuffles(blocks, layout, group, lane_of_place);
    const Bits rest = bits.drop_front(group.size());
    if (rest.empty()) return within;
    for (std::size_t i = 0; tally_ && i < group.size(); ++i) tally_->fold();
    const Values before = exclusive(total, groups, rest);
    return unless_first(layout, group, preceded(before, within, groups, rest), before);
  }

  Scanned by_ballots(const Tally& tally, Value block, std::uint32_t lane_bits_of_group) {
    const Value group = lanes_near(b_, lane_bits_of_group);
    const Value earlier = b_.compute(Opcode::bit_and, {group, lanes_beside(b_, reverse_)});
    return {{tally.poll(b_, block, earlier)}, {tally.poll(b_, block, group)}};
  }

  /// The groups are scanned in place, which keeps few registers live.
  Scanned by_shuffles(Values blocks, const Layout& layout, Bits group, const LinearMap& lane_of_place) {
    LinearMap first_lane = identity(lane_bits);
    for (std::uint32_t& bit : first_lane) bit &= ~reach(lane_of_place);

    // Places count from 0 to `last` within a group, in the scan's direction.
    const std::uint32_t last = (1U << group.size()) - 1;
    const auto mirrored = [&](Value x) { return b_.with(Opcode::bit_xor, x, reverse_ ? last : 0); };
    const Value place = mirrored(b_.index({}, invert(lane_of_place, lane_bits)));
    const auto read = [&](Value at) {
      const Value lane = b_.compute(Opcode::add, {b_.index({}, first_lane), b_.linear(mirrored(at), lane_of_place)});
      return map(blocks, [&](Value x) { return b_.make(Opcode::shuffle, {x, b_.splat(lane, x)}, b_.type(x)); });
    };

    // Each round joins scanned halves: the second half's elements take in the first half's last.
    for (std::size_t round = 0; round < group.size(); ++round) {
      const std::uint32_t half = 1U << round;
      const Value end_of_first = b_.with(Opcode::bit_or, b_.with(Opcode::bit_and, place, last & ~half), half - 1);
      blocks = preceded(read(end_of_first), blocks, layout, group[round]);
    }
    return {read(b_.with(Opcode::bit_and, b_.with(Opcode::sub, place, 1), last)), read(b_.constant(int32, last))};
  }

  /// `later`, but `first` for the elements that come first along these bits.
  Values unless_first(const Layout& layout, Bits bits, Values later, const Values& first) {
    LinearMap along = identity(std::bit_width(reach(bits)));
    for (std::uint32_t& bit : along) bit &= reach(bits);
    const Value place = b_.index(compose(along, layout.registers), compose(along, layout.threads));
    const Value is_later = b_.compute(Opcode::ne, {place, b_.filled(int32, reverse_ ? reach(bits) : 0, place)});
    for (auto [block, other] : llvm::zip(later, first)) block = b_.compute(Opcode::select, {is_later, block, other});
    return later;
  }

  ThreadBuilder& b_;
  Combiner combiner_;
  bool reverse_;
  std::optional<Tally> tally_;
};

}  // namespace

Values lower_scan(ThreadBuilder& b, const Values& blocks, const Layout& layout, const LinearMap& axis, bool reverse,
                  Combiner combiner) {
  if (axis.empty()) return blocks;
  Scanner scanner(b, combiner, reverse);
  return scanner.preceded(scanner.exclusive(blocks, layout, axis), blocks, layout, axis);
}

}  // namespace tegula::codegen

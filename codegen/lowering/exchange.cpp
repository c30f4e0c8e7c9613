#include "codegen/lowering/exchange.h"

#include "codegen/layout/swizzle.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// A larger block goes through shared memory in parts, where its layouts allow that.
constexpr int max_staged_bytes = 32 << 10;

/// Threads that hold the same elements can split them between themselves with no data moved.
void split_copies(ThreadBuilder& b, Values& blocks, Layout& from, const Layout& to) {
  for (int bit = 0; bit < from.thread_bits(); ++bit) {
    const int in_register = position(from.registers, to.threads[bit]);
    if (from.threads[bit] != 0 || in_register < 0) continue;
    for (Value& block : blocks) {
      const Value low = b.half(block, in_register, false);
      block = b.compute(Opcode::select, {b.thread_has(bit, low), b.half(block, in_register, true), low});
    }
    from.threads[bit] = to.threads[bit];
    from.registers.erase(from.registers.begin() + in_register);
  }
}

/// A shuffle needs the element in the same warp, and in the same register for every lane that asks.
bool stays_in_warp(const Layout& from, const Layout& to) {
  for (auto [has, wants] : llvm::zip(from.warps(), to.warps())) {
    if (has != 0 && has != wants) return false;
  }
  return (reach(to.threads) & reach(from.registers)) == 0;
}

Value within_warp(ThreadBuilder& b, Value block, const Layout& from, const Layout& to) {
  const Value picked = b.pick(block, locate(from.registers, to.registers));
  const LinearMap lane_by_register = locate(from.lanes(), to.registers);
  LinearMap lane_by_thread = locate(from.lanes(), to.threads);
  LinearMap own_lane = identity(lane_bits);
  own_lane.resize(to.thread_bits());
  for (int bit = 0; bit < lane_bits; ++bit) lane_by_thread[bit] |= from.replicated() & 1U << bit;
  if (reach(lane_by_register) == 0 && lane_by_thread == own_lane) return picked;
  return b.make(Opcode::shuffle, {picked, b.index(lane_by_register, lane_by_thread)}, b.type(picked));
}

/// If lanes want just one bit that registers hold, pairs of lanes trade half of their registers.
void trade_halves(ThreadBuilder& b, Values& blocks, Layout& from, const Layout& to) {
  const std::uint32_t wanted = reach(to.lanes()) & reach(from.registers);
  const std::uint32_t spare = reach(from.lanes()) & reach(to.registers);
  if (!std::has_single_bit(wanted) || spare == 0) return;
  const int held = position(from.registers, wanted);
  const int lane = position(from.lanes(), std::bit_floor(spare));
  Layout traded = from;
  std::swap(traded.registers[held], traded.threads[lane]);
  if (!stays_in_warp(traded, to)) return;

  for (Value& block : blocks) {
    const Value low = b.half(block, held, false);
    const Value high = b.half(block, held, true);
    const Value upper = b.thread_has(lane, low);
    const Value got =
        b.make(Opcode::shuffle_xor, b.compute(Opcode::select, {upper, low, high}), b.type(low), 1 << lane);
    block = b.joined(b.compute(Opcode::select, {upper, got, low}), b.compute(Opcode::select, {upper, high, got}), held);
  }
  from = traded;
}

/// Each element is loaded from where the one is whose index differs in the `mirrored` bits, which threads must hold.
Values stage(ThreadBuilder& b, Values blocks, const Layout& from, const Layout& to, std::uint32_t mirrored) {
  SmallVector<std::pair<Value, Staging>, 2> staged;
  for (const Value block : blocks) {
    const DType dtype =
        b.type(block).dtype.is_ptr() ? uint64 : b.type(block).dtype;  // there are no pointers to pointers
    const Staging staging = plan_staging(from, to, dtype.itemsize());
    const Value buffer = b.shared_buffer(dtype, std::int64_t{1} << std::bit_width(reach(staging.places)));
    const Layout storing = from.leading_with(staging.store_vector);
    const Value values = b.bitcast(within_warp(b, block, from, storing), dtype);
    b.write_shared(Opcode::store, b.address(buffer, staging.places, storing),
                   b.owned(b.filled(int1, 1, values), storing), values, 1 << staging.store_vector.size());
    staged.emplace_back(buffer, staging);
  }
  for (auto [block, entry] : llvm::zip(blocks, staged)) {
    const auto& [buffer, staging] = entry;
    const Layout loading = to.leading_with(staging.load_vector);
    const Value values = b.load_shared(b.address(buffer, staging.places, loading, {{mirrored}, 1}),
                                       {.shared = true, .width = 1 << staging.load_vector.size()});
    block = within_warp(b, b.bitcast(values, b.type(block).dtype), loading, to);
  }
  return blocks;
}

Values through_shared(ThreadBuilder& b, const Values& blocks, const Layout& from, const Layout& to,
                      std::uint32_t mirrored = 0) {
  std::int64_t bytes = 0;
  for (const Value block : blocks) {
    bytes += std::int64_t{b.type(block).dtype.itemsize()} << std::popcount(reach(from.registers) | reach(from.threads));
  }
  const std::uint32_t common = reach(from.registers) & reach(to.registers);
  if (bytes <= max_staged_bytes || common == 0) return stage(b, blocks, from, to, mirrored);

  const int from_bit = position(from.registers, std::bit_floor(common));
  const int to_bit = position(to.registers, std::bit_floor(common));
  Layout from_half = from;
  Layout to_half = to;
  from_half.registers.erase(from_half.registers.begin() + from_bit);
  to_half.registers.erase(to_half.registers.begin() + to_bit);
  const auto move_half = [&](bool set) {
    Values halves;
    for (const Value block : blocks) halves.push_back(b.half(block, from_bit, set));
    return through_shared(b, halves, from_half, to_half, mirrored);
  };
  Values whole = move_half(false);
  const Values upper = move_half(true);
  for (auto [block, high] : llvm::zip(whole, upper)) block = b.joined(block, high, to_bit);
  return whole;
}

}  // namespace

Values exchange(ThreadBuilder& b, Values blocks, Layout from, const Layout& to) {
  split_copies(b, blocks, from, to);
  trade_halves(b, blocks, from, to);
  if (!stays_in_warp(from, to)) return through_shared(b, blocks, from, to);
  for (Value& block : blocks) block = within_warp(b, block, from, to);
  return blocks;
}

Value mirror(ThreadBuilder& b, Value block, const Layout& layout, std::uint32_t bits) {
  const Value picked = b.pick(block, identity(layout.register_bits()), locate(layout.registers, bits).front());
  const std::uint32_t threads = locate(layout.threads, bits).front();
  if (threads >> lane_bits != 0)
    return through_shared(b, {picked}, layout, layout, bits & reach(layout.threads)).front();
  return threads == 0 ? picked : b.make(Opcode::shuffle_xor, picked, b.type(picked), threads);
}

Value share_from_owner(ThreadBuilder& b, Value block, const Layout& layout) {
  if (layout.replicated() == 0) return block;
  if (layout.replicated() >> lane_bits != 0) return through_shared(b, {block}, layout, layout).front();
  LinearMap owner = identity(lane_bits);
  for (std::uint32_t& bit : owner) bit &= ~layout.replicated();
  return b.make(Opcode::shuffle, {block, b.splat(b.index({}, owner), block)}, b.type(block));
}

}  // namespace tegula::codegen

#include "codegen/lowering/collectives.h"
#include "codegen/lowering/exchange.h"
#include "codegen/lowering/votes.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// Up to 2^3 partial results are quicker to read as vectors than to shuffle, if combining two takes little.
constexpr int max_gathered_register_bits = 3;
constexpr std::size_t max_gathered_operations = 4;

/// Whether the function is one operation that gives the same bits with its operands swapped.
bool is_symmetric(const Region& function) {
  constexpr Opcode symmetric[] = {Opcode::add,     Opcode::mul,    Opcode::min,    Opcode::max,
                                  Opcode::bit_and, Opcode::bit_or, Opcode::bit_xor};
  return function.ops.size() == 1 && llvm::is_contained(symmetric, function.ops[0].opcode) &&
         function.ops[0].operands == function.arguments && function.ops[0].results == function.yields;
}

Values fold_registers(ThreadBuilder& b, const Values& blocks, int bit, Region function) {
  Values low;
  Values high;
  for (const Value block : blocks) {
    low.push_back(b.half(block, bit, false));
    high.push_back(b.half(block, bit, true));
  }
  return b.combine(std::move(function), low, high);
}

/// Combines what a lane has with what the lane that differs in one bit gives it. Two lanes may work out the same
/// result, and their copies must not differ by a rounding. So they take the operands in the same order, and neither
/// fuses its own element's last multiplication into the sum.
Values fold_lanes(ThreadBuilder& b, const Values& kept, const Values& given, int bit, Region function) {
  const bool ordered = !is_symmetric(function);
  Values low;
  Values high;
  for (auto [own, gift] : llvm::zip(kept, given)) {
    const Value other = b.make(Opcode::shuffle_xor, gift, b.type(gift), 1 << bit);
    const Value upper = b.thread_has(bit, own);
    low.push_back(ordered ? b.compute(Opcode::select, {upper, other, own}) : own);
    high.push_back(ordered ? b.compute(Opcode::select, {upper, own, other}) : other);
  }
  walk(function, [&](Op& op) {
    if (op.opcode == Opcode::add && b.type(op.result()).dtype.is_floating()) op.opcode = Opcode::add_rn;
  });
  return b.combine(std::move(function), low, high);
}

/// Of two lanes, each takes half of the registers from the other.
Values scatter_lanes(ThreadBuilder& b, const Values& blocks, int bit, Region function) {
  Values kept;
  Values given;
  for (const Value block : blocks) {
    const Value low = b.half(block, b.register_bits(block) - 1, false);
    const Value high = b.half(block, b.register_bits(block) - 1, true);
    kept.push_back(b.compute(Opcode::select, {b.thread_has(bit, low), high, low}));
    given.push_back(b.compute(Opcode::select, {b.thread_has(bit, low), low, high}));
  }
  return fold_lanes(b, kept, given, bit, std::move(function));
}

}  // namespace

Values lower_reduce(ThreadBuilder& b, Values blocks, Layout layout, const LinearMap& axis, Combiner combiner) {
  std::optional<Tally> tally = Tally::of(b, combiner);
  const bool is_floating = llvm::all_of(blocks, [&](Value block) { return b.type(block).dtype.is_floating(); });
  const Layout scattered = is_floating ? layout.scattered(axis) : layout;
  // Whether this thread bit is yet to take its share of the results.
  const auto takes_share = [&](int bit) { return llvm::is_contained(layout.registers, scattered.threads[bit]); };
  const auto fold_within_warps = [&] {
    for (const std::uint32_t bit : axis) {
      if (const int held = position(layout.registers, bit); held >= 0) {
        blocks = fold_registers(b, blocks, held, combiner.copy());
        if (tally) tally->fold();
        layout.registers.erase(layout.registers.begin() + held);
      }
    }
    for (int lane = 0; lane < lane_bits; ++lane) {
      if (!takes_share(lane)) continue;
      blocks = scatter_lanes(b, blocks, lane, combiner.copy());
      layout.threads[lane] = layout.registers.pop_back_val();
    }
    if (tally) tally->reduce(b, blocks[0], layout, axis);
    for (const std::uint32_t bit : axis) {
      if (const int held = position(layout.lanes(), bit); held >= 0) {
        blocks = fold_lanes(b, blocks, blocks, held, combiner.copy());
        if (tally) tally->fold();
        layout.threads[held] = 0;
      }
    }
  };

  fold_within_warps();
  Layout near = layout.out_of_warps(axis, false);
  const bool is_cheap = combiner.copy().ops.size() <= max_gathered_operations;
  if (near.register_bits() > max_gathered_register_bits || !is_cheap) near = layout.out_of_warps(axis, true);
  for (int warp = lane_bits; warp < layout.thread_bits(); ++warp) {
    if (takes_share(warp)) llvm::erase_value(near.registers, near.threads[warp] = scattered.threads[warp]);
  }
  blocks = exchange(b, blocks, layout, near);
  layout = near;
  fold_within_warps();
  return blocks;
}

}  // namespace tegula::codegen

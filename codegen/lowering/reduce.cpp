#include "codegen/lowering/collectives.h"
#include "codegen/lowering/exchange.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// Up to 2^3 partial results are quicker to read as vectors than to shuffle.
constexpr int max_gathered_register_bits = 3;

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

/// Two lanes work out the same result, and their copies must not differ by a rounding. So they take the operands in the
/// same order, and neither fuses its own element's last multiplication into the sum.
Values fold_lanes(ThreadBuilder& b, const Values& blocks, int bit, Region function) {
  const bool ordered = !is_symmetric(function);
  Values low;
  Values high;
  for (const Value own : blocks) {
    const Value other = b.make(Opcode::shuffle_xor, own, b.type(own), 1 << bit);
    const Value upper = b.thread_has(bit, own);
    low.push_back(ordered ? b.compute(Opcode::select, {upper, other, own}) : own);
    high.push_back(ordered ? b.compute(Opcode::select, {upper, own, other}) : other);
  }
  walk(function, [&](Op& op) {
    if (op.opcode == Opcode::add && b.type(op.result()).dtype.is_floating()) op.opcode = Opcode::add_rn;
  });
  return b.combine(std::move(function), low, high);
}

/// If the function is the `and` or the `or` of two flags, which of them.
std::optional<Opcode> logic_of(const ThreadBuilder& b, const Region& function) {
  if (function.ops.size() != 1 || function.yields.size() != 1 || function.ops[0].results != function.yields)
    return std::nullopt;
  const Op& op = function.ops[0];
  if (b.type(op.result()).dtype != int1 || !std::ranges::is_permutation(op.operands, function.arguments))
    return std::nullopt;
  if (op.opcode == Opcode::bit_or || op.opcode == Opcode::max) return Opcode::bit_or;
  if (op.opcode == Opcode::bit_and || op.opcode == Opcode::min) return Opcode::bit_and;
  return std::nullopt;
}

/// Combines the flags of a whole warp, or of a whole program, in one instruction, if the axis spans that much.
void vote(ThreadBuilder& b, Value& flags, Layout& layout, const LinearMap& axis, Opcode logic) {
  const auto spans = [&](ArrayRef<std::uint32_t> bits) {
    const auto is_in_axis = [&](std::uint32_t bit) { return llvm::is_contained(axis, bit); };
    return llvm::any_of(bits, is_in_axis) &&
           llvm::all_of(bits, [&](std::uint32_t bit) { return bit == 0 || is_in_axis(bit); });
  };
  const ArrayRef<std::uint32_t> warps = ArrayRef<std::uint32_t>(layout.threads).drop_front(lane_bits);
  const bool is_whole = b.type(flags).is_scalar() && spans(layout.threads) && spans(warps);
  if (!is_whole && !spans(layout.lanes())) return;

  const auto flipped = [&](Value x) {
    return logic == Opcode::bit_or ? x : b.compute(Opcode::bit_xor, {x, b.filled(int1, 1, x)});
  };
  const Value asked = flipped(flags);
  flags = flipped(is_whole ? b.make(Opcode::any_thread, asked, {int1}, b.threads())
                           : b.make(Opcode::any_lane, asked, b.type(asked)));
  std::fill_n(layout.threads.begin(), is_whole ? b.thread_bits() : lane_bits, 0);
}

}  // namespace

Values lower_reduce(ThreadBuilder& b, Values blocks, Layout layout, const LinearMap& axis, Combiner combiner) {
  const auto fold_within_warps = [&] {
    for (const std::uint32_t bit : axis) {
      if (const int held = position(layout.registers, bit); held >= 0) {
        blocks = fold_registers(b, blocks, held, combiner());
        layout.registers.erase(layout.registers.begin() + held);
      }
    }
    if (const std::optional<Opcode> logic = logic_of(b, combiner())) vote(b, blocks[0], layout, axis, *logic);
    for (const std::uint32_t bit : axis) {
      if (const int held = position(layout.lanes(), bit); held >= 0) {
        blocks = fold_lanes(b, blocks, held, combiner());
        layout.threads[held] = 0;
      }
    }
  };

  fold_within_warps();
  Layout near = layout.out_of_warps(axis, false);
  if (near.register_bits() > max_gathered_register_bits) near = layout.out_of_warps(axis, true);
  blocks = exchange(b, blocks, layout, near);
  layout = near;
  fold_within_warps();
  return blocks;
}

}  // namespace tegula::codegen

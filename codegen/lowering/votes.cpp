#include "codegen/lowering/votes.h"

#include <llvm/ADT/SetVector.h>

#include "dsl/ir/libdevice.h"

namespace tegula::codegen {

using namespace ir;

namespace {

constexpr std::uint32_t all_lane_bits = (1U << lane_bits) - 1;
/// A redux takes about as long as two shuffles.
constexpr int least_redux_bits = 3;

Value lane_bits_of_thread(ThreadBuilder& b, std::uint32_t bits) { return b.bitcast(b.masked_thread(bits), uint32); }

Value count_ones(ThreadBuilder& b, Value words) {
  const ArrayRef<Overload> all = libdevice_overloads();
  const auto* popc = llvm::find_if(all, [](const Overload& overload) { return overload.cuda == "__popc"; });
  return b.make(Opcode::libdevice, b.bitcast(words, int32), b.type(words).with(int32), popc - all.begin());
}

}  // namespace

std::optional<Tally> Tally::of(const ThreadBuilder& b, Combiner combiner) {
  const Region function = combiner.copy();
  if (function.ops.size() != 1 || function.yields.size() != 1) return std::nullopt;
  const Op& op = function.ops[0];
  const DType dtype = b.type(function.yields[0]).dtype;
  if (!dtype.is_int() || op.results != function.yields || !std::ranges::is_permutation(op.operands, function.arguments))
    return std::nullopt;
  const bool of_flags = combiner.of_flags || dtype.is_bool();
  const int bits = of_flags ? 1 : dtype.primitive_bitwidth();
  switch (op.opcode) {
    case Opcode::add: return Tally(dtype.is_bool() ? Opcode::bit_xor : Opcode::add, dtype, bits);
    case Opcode::min: return Tally(of_flags ? Opcode::bit_and : Opcode::min, dtype, bits);
    case Opcode::max: return Tally(of_flags ? Opcode::bit_or : Opcode::max, dtype, bits);
    case Opcode::bit_and:
    case Opcode::bit_or:
    case Opcode::bit_xor: return Tally(op.opcode, dtype, bits);
    default: return std::nullopt;
  }
}

bool Tally::polls(int lane_bits_combined) const { return bits_ < lane_bits_combined; }

Value Tally::poll(ThreadBuilder& b, Value x, Value lanes) const {
  lanes = b.splat(lanes, x);
  const auto ballot = [&](int bit) {
    const Value flag = b.cast(bits_ == 1 ? x : b.with(Opcode::bit_and, x, 1U << bit), int1);
    return b.compute(Opcode::bit_and, {b.make(Opcode::ballot, flag, b.type(lanes)), lanes});
  };
  if (opcode_ == Opcode::bit_or) return b.cast(b.cast(ballot(0), int1), dtype_);
  if (opcode_ == Opcode::bit_and) return b.cast(b.compute(Opcode::eq, {ballot(0), lanes}), dtype_);
  Value sum = count_ones(b, ballot(0));
  for (int bit = 1; bit < bits_; ++bit) {
    sum = b.compute(Opcode::add, {sum, b.with(Opcode::shl, count_ones(b, ballot(bit)), bit)});
  }
  return b.cast(opcode_ == Opcode::bit_xor ? b.with(Opcode::bit_and, sum, 1) : sum, dtype_);
}

Value Tally::vote(ThreadBuilder& b, Value x, bool whole_program) const {
  const auto flipped = [&](Value flags) {
    return opcode_ == Opcode::bit_or ? flags : b.with(Opcode::bit_xor, flags, 1);
  };
  const Value asked = flipped(b.cast(x, int1));
  return b.cast(flipped(whole_program ? b.make(Opcode::any_thread, asked, {int1}, b.threads())
                                      : b.make(Opcode::any_lane, asked, b.type(asked))),
                dtype_);
}

Value Tally::redux(ThreadBuilder& b, Value x, std::uint32_t copies) const {
  Value wide = b.cast(x, dtype_.is_int_signed() ? int32 : uint32);
  if (copies != 0 && (opcode_ == Opcode::add || opcode_ == Opcode::bit_xor)) {
    const Value is_copy = b.splat(b.cast(lane_bits_of_thread(b, copies), int1), wide);
    wide = b.compute(Opcode::select, {is_copy, b.filled(b.type(wide).dtype, 0, wide), wide});
  }
  return b.cast(b.make(Opcode::redux, wide, b.type(wide), static_cast<int>(opcode_)), dtype_);
}

void Tally::reduce(ThreadBuilder& b, Value& x, Layout& layout, const LinearMap& axis) {
  std::uint32_t along = 0;  // bits of the thread's number
  for (int bit = 0; bit < b.thread_bits(); ++bit)
    along |= llvm::is_contained(axis, layout.threads[bit]) ? 1U << bit : 0;
  const std::uint32_t spanned = along | layout.replicated();
  const bool spans_warp = (spanned & all_lane_bits) == all_lane_bits;
  const bool by_barrier =
      is_logic() && b.type(x).is_scalar() && along > all_lane_bits && std::popcount(spanned) == b.thread_bits();
  if (!by_barrier) along &= all_lane_bits;
  const int count = std::popcount(along);

  if (is_logic() && spans_warp && count > 0) {
    x = vote(b, x, by_barrier);
  } else if (bits_ > 1 && spans_warp && count >= least_redux_bits && dtype_.itemsize() <= 4) {
    x = redux(b, x, layout.replicated() & all_lane_bits);
  } else if (polls(count)) {
    x = poll(b, x, lanes_near(b, along));
  } else {
    return;
  }
  for (int bit = 0; bit < b.thread_bits(); ++bit) {
    if ((along >> bit & 1) == 0) continue;
    layout.threads[bit] = 0;
    fold();
  }
}

Value lanes_near(ThreadBuilder& b, std::uint32_t bits) {
  std::uint32_t near_first = 0;
  for (std::uint32_t lane = 0; lane <= all_lane_bits; ++lane) near_first |= (lane & ~bits) == 0 ? 1U << lane : 0;
  if (bits == all_lane_bits) return b.constant(uint32, near_first);
  return b.compute(Opcode::shl, {b.constant(uint32, near_first), lane_bits_of_thread(b, all_lane_bits & ~bits)});
}

Value lanes_beside(ThreadBuilder& b, bool above) {
  const Value from =
      b.compute(Opcode::shl, {b.constant(uint32, above ? ~1U : ~0U), lane_bits_of_thread(b, all_lane_bits)});
  return above ? from : b.with(Opcode::bit_xor, from, ~0U);
}

bool holds_flags(const Function& function, ArrayRef<const Op*> definitions, Value block) {
  llvm::SetVector<Value> sources;
  sources.insert(block);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const Op* op = definitions[sources[i]];
    const DType dtype = function.dtype(sources[i]);
    if (dtype.is_bool()) continue;
    if (!op || !dtype.is_int()) return false;
    if (op->opcode == Opcode::select) {
      sources.insert(op->operands.begin() + 1, op->operands.end());
    } else if (op->opcode == Opcode::cast || op->category() == Category::movement) {
      sources.insert(op->operands.begin(), op->operands.end());
    } else if (op->opcode != Opcode::constant || (op->numbers[0] != 0 && op->numbers[0] != 1)) {
      return false;
    }
  }
  return true;
}

}  // namespace tegula::codegen

#include "codegen/lowering/dot.h"

#include "codegen/lowering/multiply.h"
#include "codegen/lowering/tiles.h"

namespace tegula::codegen {

using namespace ir;
using Bits = ArrayRef<std::uint32_t>;

namespace {

/// Without tensor cores, a thread reads 2^2 elements along k at once, and its code holds about this many products.
constexpr int fma_depth_bits = 2;
constexpr int unrolled_products = 1024;

/// What the steps of one `multiply` take from a block.
struct Taken {
  Value value;
  Multiply::Operand operand;
};

class DotLowering {
 public:
  DotLowering(ThreadBuilder& b, const DotPlan& plan)
      : b_(b),
        plan_(plan),
        method_(plan.choice.method),
        near_(Bits(plan.along)
                  .take_front(method_ == DotMethod::wgmma ? plan.along.size()
                              : method_ == DotMethod::fma ? fma_depth_bits
                                                          : 0)),
        steps_(plan.across) {
    llvm::append_range(steps_, near_);
  }

  Value lower(const DotOperand& left, const DotOperand& right, Value block, bool is_zero) {
    const Layout layout = plan_.layout(plan_.sums);
    Taken sums = padded(plan_.sums, block, layout, 0);
    Shift part{LinearMap(plan_.along.begin() + near_.size(), plan_.along.end())};
    const std::uint32_t parts = 1U << part.images.size();
    if (method_ == DotMethod::fma) {
      // Written out, a deep dot would take minutes to compile. Its operands are tiles, so the step need not be known.
      Op loop{Opcode::for_, {b_.constant(int32, 0), b_.constant(int32, parts), b_.constant(int32, 1), sums.value}};
      loop.numbers = LoopHints{.unroll = std::max(unrolled_products >> steps_.size(), 1)}.numbers();
      part.step = b_.function().new_value({int32});
      sums.value = b_.function().new_value(b_.type(block));
      b_.open({*part.step, sums.value});
      loop.regions.push_back(b_.close({multiply(left, right, sums, part, false)}));
      sums.value = b_.append(std::move(loop), b_.type(block)).result();
    } else {
      for (; part.known_step < parts; ++part.known_step) sums.value = multiply(left, right, sums, part, is_zero);
    }
    return b_.pick(sums.value, locate(wanted(plan_.sums), layout.registers));
  }

 private:
  /// Adds one part of k to the sums.
  Value multiply(const DotOperand& left, const DotOperand& right, const Taken& sums, const Shift& part, bool is_zero) {
    const Taken a = take(plan_.a, left, part, sums.operand.dtype);
    const Taken b = take(plan_.b, right, part, sums.operand.dtype);
    const bool continues = part.known_step > 0;
    const int fresh_steps = is_zero && !continues ? 1 << plan_.across.size() : 0;
    Op op{Opcode::multiply, {a.value, b.value, sums.value}};
    op.numbers = Multiply{method_, plan_.columns, fresh_steps, continues, a.operand, b.operand, sums.operand}.numbers();
    for (const DotOperand* operand : {&left, &right}) {
      if (is_described(*operand)) op.operands.push_back(operand->value);
    }
    return b_.append(std::move(op), b_.type(sums.value)).result();
  }

  bool is_described(const DotOperand& operand) const { return operand.tile && operand.tile->described; }

  /// The element bits of the registers that the steps take, with the instruction's zeros.
  LinearMap wanted(const DotPlan::Block& block) const {
    LinearMap bits = compose(block.element, block.instruction.registers);
    append_missing(bits, compose(block.element, steps_));
    return bits;
  }

  /// From registers in this layout, the elements from `first` on, repeated where the instruction is larger.
  Taken padded(const DotPlan::Block& block, Value value, const Layout& layout, std::uint32_t first) {
    const LinearMap bits = wanted(block);
    const Value picked =
        b_.pick(value, locate(layout.registers, bits), preimage_of(layout.registers, first).value_or(0));
    return {picked, {b_.type(value).dtype, false, locate(bits, compose(block.element, steps_))}};
  }

  Taken take(const DotPlan::Block& block, const DotOperand& operand, const Shift& terms, DType sums) {
    if (is_described(operand)) return described(block, operand.value, *operand.tile);
    const Shift shift = terms.through(block.element);
    const Layout part = plan_.layout(block, near_);
    const Taken taken = operand.tile ? padded(block, read_tile(b_, operand.value, *operand.tile, part, shift), part, 0)
                                     : padded(block, operand.value, plan_.layout(block), shift.known());
    if (method_ == DotMethod::fma) return {cut(b_.cast(taken.value, sums)), taken.operand};
    // Tensor cores cut for themselves. But ptxas serialises a wgmma whose registers come straight from a prefetch.
    return packed({method_ == DotMethod::wgmma ? cut(taken.value) : taken.value, taken.operand});
  }

  /// Drops the bits that tf32 lacks, if the dot is in tf32.
  Value cut(Value block) {
    if (!plan_.choice.tf32) return block;
    const Value bits = b_.bitcast(block, uint32);
    return b_.bitcast(b_.compute(Opcode::bit_and, {bits, b_.filled(uint32, tf32_bits, bits)}), float32);
  }

  /// Tensor cores take words.
  Taken packed(Taken taken) {
    const int width = taken.operand.dtype.primitive_bitwidth();
    if (width == 64) return taken;
    Value words = b_.cast(b_.bitcast(taken.value, integer_type(width, false)), uint32);
    for (int filled = width; filled < 32; filled *= 2) {
      const Value high = b_.half(words, 0, true);
      words = b_.compute(Opcode::bit_or,
                         {b_.half(words, 0, false), b_.compute(Opcode::shl, {high, b_.filled(uint32, filled, high)})});
      for (std::uint32_t& image : taken.operand.registers) image /= 2;
    }
    return {words, taken.operand};
  }

  /// A descriptor for each step. It counts in 16 bytes, and the hardware applies the swizzle.
  Taken described(const DotPlan::Block& block, Value start, const Tile& tile) {
    const LinearMap places = compose(tile.places, block.element);
    const LinearMap by_group = compose(places, block.instruction.warps().drop_front(warp_group_bits - lane_bits));
    const Value own = b_.compute(Opcode::offset, {start, b_.linear(b_.warp_group(), by_group)});

    const bool transposed = places[0] != 1;  // k has the lowest bits of a term
    const std::int64_t panel = transposed ? std::int64_t{tile.row_bytes} << plan_.depth_bits : max_vector_bytes;
    const Value first = b_.make(Opcode::descriptor, own, {uint64}, {tile.row_bytes, panel});
    LinearMap offsets = compose(places, steps_);
    for (std::uint32_t& offset : offsets) offset = offset * tile.itemsize / max_vector_bytes;
    const Value moved = b_.cast(b_.index(offsets, {}), uint64);
    return {b_.compute(Opcode::add, {b_.splat(first, moved), moved}),
            {b_.type(start).dtype.element_ty(), transposed, identity(static_cast<int>(steps_.size()))}};
  }

  ThreadBuilder& b_;
  const DotPlan& plan_;
  DotMethod method_;
  Bits near_;        // the bits of k that one multiply covers
  LinearMap steps_;  // all of its bits
};

}  // namespace

Value lower_dot(ThreadBuilder& b, const DotPlan& plan, const DotOperand& left, const DotOperand& right, Value sums,
                bool sums_are_zero) {
  return DotLowering(b, plan).lower(left, right, sums, sums_are_zero);
}

}  // namespace tegula::codegen

#include "codegen/lowering/collectives.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// An element that may be in any of 2^n registers takes 2^n selects, and as many shuffles if it is in another lane.
constexpr int max_selected_bits = 4;
constexpr int max_shuffled_bits = 2;

/// The index of the source's element that each register wants: `known(r, t) ^ axis(places)`.
struct Wanted {
  Layout known;
  LinearMap axis;
  Value places;

  Value through(ThreadBuilder& b, const LinearMap& map) const {
    const Value fixed = b.index(compose(map, known.registers), compose(map, known.threads));
    return b.compute(Opcode::bit_xor, {fixed, b.linear(places, compose(map, axis))});
  }

  /// Whether the thread that holds it agrees with the one that wants it, in these bits of its number and above.
  bool is_near(const Layout& source, int first_bit) const {
    for (int bit = first_bit; bit < source.thread_bits(); ++bit) {
      if (source.threads[bit] != 0 && source.threads[bit] != known.threads[bit]) return false;
    }
    return true;
  }
};

Value from_shared(ThreadBuilder& b, const Wanted& wanted, Value source, const Layout& layout, int index_bits) {
  const DType dtype = b.type(source).dtype;
  const DType kept = dtype.is_ptr() ? uint64 : dtype;
  const LinearMap in_order = identity(index_bits);
  const auto vector =
      layout.held_in_registers(ArrayRef<std::uint32_t>(in_order).take_front(log2(max_vector_bytes / kept.itemsize())));
  const Layout storing = layout.leading_with(vector);
  const Value values = b.bitcast(b.pick(source, locate(layout.registers, storing.registers)), kept);
  const Value buffer = b.shared_buffer(kept, 1 << index_bits);
  b.write_shared(Opcode::store, b.address(buffer, in_order, storing), b.owned(b.filled(int1, 1, values), storing),
                 values, 1 << vector.size());
  return b.bitcast(b.load_shared(b.address(buffer, wanted.through(b, in_order)), {.shared = true}), dtype);
}

/// Gives `fetch(first ^ (number & bits))`, by trying each.
Value choose(ThreadBuilder& b, Value number, std::uint32_t bits, llvm::function_ref<Value(std::uint32_t)> fetch,
             std::uint32_t first = 0) {
  if (bits == 0) return fetch(first);
  const std::uint32_t bit = std::bit_floor(bits);
  const Value is_set = b.cast(b.compute(Opcode::bit_and, {number, b.filled(int32, bit, number)}), int1);
  return b.compute(Opcode::select, {is_set, choose(b, number, bits ^ bit, fetch, first ^ bit),
                                    choose(b, number, bits ^ bit, fetch, first)});
}

}  // namespace

Value lower_gather(ThreadBuilder& b, const Spread& places, const Spread& source, int axis) {
  const LinearMap along = axis_bits(source.type, axis);
  LinearMap others = identity(source.type.index_bits());
  llvm::erase_if(others, [&](std::uint32_t bit) { return llvm::is_contained(along, bit); });
  others = compose(others, without_axis(places.type, axis));
  // An index that is out of range must not reach other memory.
  const Value last = b.filled(int32, source.type.shape[axis] - 1, places.value);
  const Wanted wanted{{compose(others, places.layout.registers), compose(others, places.layout.threads)},
                      along,
                      b.compute(Opcode::bit_and, {b.cast(places.value, int32), last})};

  const int index_bits = source.type.index_bits();
  const LinearMap register_of = invert(source.layout.registers, index_bits);
  const std::uint32_t unknown = image_of(register_of, reach(along) | reach(wanted.known.threads));
  const bool is_own = wanted.is_near(source.layout, 0);
  if (!wanted.is_near(source.layout, lane_bits) ||
      std::popcount(unknown) > (is_own ? max_selected_bits : max_shuffled_bits)) {
    return from_shared(b, wanted, source.value, source.layout, index_bits);
  }

  const Value lane = wanted.through(b, invert(source.layout.lanes(), index_bits));
  return choose(b, wanted.through(b, register_of), unknown, [&](std::uint32_t first) {
    const Value held = b.pick(source.value, compose(register_of, wanted.known.registers), first);
    return is_own ? held : b.make(Opcode::shuffle, {held, lane}, b.type(held));
  });
}

}  // namespace tegula::codegen

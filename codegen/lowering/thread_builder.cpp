#include "codegen/lowering/thread_builder.h"

#include "codegen/layout/shared_buffer.h"

namespace tegula::codegen {

using namespace ir;

Value ThreadBuilder::pick(Value x, const LinearMap& images, std::uint32_t first) {
  if (const auto found = picks_.find(x); found != picks_.end()) {
    const Pick earlier = found->second;
    return pick(earlier.source, compose(earlier.images, images), earlier.first ^ image_of(earlier.images, first));
  }
  if (first == 0 && images == identity(register_bits(x))) return x;
  Numbers numbers = {first};
  llvm::append_range(numbers, images);
  const Value picked = make(Opcode::pick, x, registers(type(x).dtype, static_cast<int>(images.size())), numbers);
  picks_[picked] = {x, images, first};
  return picked;
}

Value ThreadBuilder::half(Value x, int bit, bool set) {
  LinearMap images = identity(register_bits(x));
  images.erase(images.begin() + bit);
  return pick(x, images, set ? 1U << bit : 0);
}

Value ThreadBuilder::doubled(Value x, int bit) {
  LinearMap images = identity(register_bits(x));
  images.insert(images.begin() + bit, 0);
  return pick(x, images);
}

Value ThreadBuilder::joined(Value low, Value high, int bit) {
  LinearMap which(register_bits(low) + 1);
  which[bit] = 1;
  return compute(Opcode::select, {cast(index(which, {}), int1), doubled(high, bit), doubled(low, bit)});
}

Values ThreadBuilder::combine(Region function, const Values& left, const Values& right) {
  Op op{Opcode::each, left};
  op.operands.append(right);
  op.regions.push_back(std::move(function));
  SmallVector<Type> types;
  for (const Value block : left) types.push_back(type(block));
  return append(std::move(op), types).results;
}

Value ThreadBuilder::linear(Value x, const LinearMap& images) {
  if (reach(images) == 0) return filled(int32, 0, x);
  return make(Opcode::linear, x, type(x), Numbers(images.begin(), images.end()));
}

Value ThreadBuilder::index(const LinearMap& by_register, LinearMap by_thread, const Shift& shift) {
  by_thread.resize(thread_bits_);
  Value base = linear(make(Opcode::thread_id, {}, {int32}), by_thread);
  std::uint32_t varying = reach(by_thread);
  if (shift.step) {
    base = compute(Opcode::bit_xor, {base, linear(*shift.step, shift.images)});
    varying |= reach(shift.images);
  }
  const Value r = by_register.empty()
                      ? constant(int32, 0)
                      : make(Opcode::register_id, {}, registers(int32, static_cast<int>(by_register.size())));
  const auto part = [&](std::uint32_t bits) {
    LinearMap images = by_register;
    for (std::uint32_t& image : images) image &= bits;
    return compute(Opcode::bit_xor, {linear(r, images), filled(int32, shift.known() & bits, r)});
  };
  // Bits that the base never sets are added, not XORed, so that they can end up as an instruction's immediate offset.
  return compute(Opcode::add, {compute(Opcode::bit_xor, {splat(base, r), part(varying)}), part(~varying)});
}

void ThreadBuilder::define_warp_group() {
  const Value own = compute(Opcode::shr, {make(Opcode::thread_id, {}, {int32}), constant(int32, warp_group_bits)});
  warp_group_ = make(Opcode::shuffle, {own, constant(int32, 0)}, {int32});
}

Value ThreadBuilder::masked_thread(std::uint32_t bits) {
  return with(Opcode::bit_and, make(Opcode::thread_id, {}, {int32}), bits);
}

Value ThreadBuilder::thread_has(int bit, Value like) {
  return splat(with(Opcode::ne, masked_thread(1U << bit), 0), like);
}

Value ThreadBuilder::owned(Value mask, const Layout& layout) {
  if (layout.replicated() == 0) return mask;
  return compute(Opcode::bit_and, {mask, splat(with(Opcode::eq, masked_thread(layout.replicated()), 0), mask)});
}

Values ThreadBuilder::in_owners(const Layout& layout, llvm::function_ref<Values()> build) {
  if (layout.replicated() == 0) return build();
  Op branch{Opcode::if_, {owned(constant(int1, 1), layout)}};
  open();
  const Values results = build();
  branch.regions.push_back(close(results));

  SmallVector<Type> types;
  Values zeros;
  open();
  for (const Value result : results) {
    types.push_back(type(result));
    zeros.push_back(filled(type(result).dtype, 0, result));
  }
  branch.regions.push_back(close(zeros));
  return append(std::move(branch), types).results;
}

Value ThreadBuilder::shared_buffer(DType dtype, std::int64_t elements) {
  return make(Opcode::shared_buffer, {}, {dtype.pointer()}, SharedBuffer{elements * dtype.itemsize()}.numbers());
}

Value ThreadBuilder::load_shared(Value addresses, const Access& access) {
  const Type element = type(addresses).with(type(addresses).dtype.element_ty());
  Op op{Opcode::load, {addresses, filled(int1, 1, addresses), filled(element.dtype, 0, addresses)}};
  op.access = access;
  return append(std::move(op), element).result();
}

void ThreadBuilder::write_shared(Opcode opcode, Value addresses, Value mask, Value values, int width, int territory) {
  Op op{opcode, {addresses, mask, values}};
  op.access = {.shared = true, .width = width, .territory = territory};
  append(std::move(op), opcode == Opcode::store ? ArrayRef<Type>() : type(values));
}

}  // namespace tegula::codegen

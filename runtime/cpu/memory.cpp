#include "runtime/cpu/memory.h"

#include <atomic>

#include "dsl/support/format.h"

namespace tegula::cpu {

using namespace ir;

namespace {

Cell address_of(const Argument& pointer) { return reinterpret_cast<Cell>(pointer.data()); }

Extent extent_of(const Argument& argument) {
  if (argument.kind() != Argument::Kind::pointer || !argument.data()) return {};
  const Cell begin = address_of(argument);
  if (argument.device()) return {begin, begin + argument.size() * argument.dtype().element_ty().itemsize()};
  // A raw pointer into memory that is not an Array's has to be trusted.
  return find_allocation(begin).value_or(Extent{0, ~Cell{0}});
}

}  // namespace

Memory::Memory(const Plan& plan, ArrayRef<Argument> parameters) : plan_(plan), parameters_(parameters) {
  for (const Argument& parameter : parameters) extents_.push_back(extent_of(parameter));
}

Extent Memory::extent_for(const Op& op, int element, Cell address, int bytes) const {
  const ArrayRef<Value> origins = plan_.origins[op.operands[0]];
  if (address % bytes != 0) {
    throw Fault{&op, element, sformat("misaligned {}", op.opcode),
                sformat("the address is not a multiple of {}", bytes)};
  }
  for (const Value origin : origins) {
    const ArrayRef<Extent> candidates = origin == codegen::unknown_origin
                                            ? ArrayRef<Extent>(extents_)
                                            : extents_[codegen::parameter_index(plan_.function, origin)];
    for (const Extent& extent : candidates) {
      if (extent.holds(address, bytes)) return extent;
    }
    const std::optional<Extent> array = origin == codegen::unknown_origin ? find_allocation(address) : std::nullopt;
    if (array && array->holds(address, bytes)) return *array;
  }
  bool is_negative = false;
  const auto describe_miss = [&](Value origin) {
    if (origin == codegen::unknown_origin) return sformat("the address {:#x} is in no argument and no Array", address);
    const std::size_t index = codegen::parameter_index(plan_.function, origin);
    const Cell begin = address_of(parameters_[index]);
    is_negative = is_negative || static_cast<std::int64_t>(address - begin) < 0;
    return sformat("index {} of argument '{}', which has {} elements",
                   static_cast<std::int64_t>(address - begin) / bytes, plan_.function.parameter_names[index],
                   (extents_[index].end - begin) / bytes);
  };
  throw Fault{&op, element, sformat("{} out of bounds", op.opcode),
              origins.empty() ? "the pointer is null" : joined(origins, describe_miss, ", or "), is_negative};
}

template <class T>
bool Memory::access_as(Frame& frame, const Op& op) const {
  const Cell* pointers = frame[op.operands[0]];
  const Cell* mask = frame[op.operands[1]];
  const Cell* expected = frame[op.operands[2]];
  const Cell* values = frame[op.operands.back()];
  Cell* result = op.results.empty() ? nullptr : frame[op.result()];
  const DType dtype = plan_.function.dtype(op.operands[2]);
  const int count = frame.size(op.operands[0]);

  // Other programs run on other threads, so even plain accesses are atomic, though relaxed.
  Extent allowed;
  const auto reach = [&](int i) {
    if (!allowed.holds(pointers[i], sizeof(T)) || pointers[i] % sizeof(T) != 0) {
      allowed = extent_for(op, i, pointers[i], sizeof(T));
    }
    return std::atomic_ref(*reinterpret_cast<T*>(pointers[i]));  // NOLINT(performance-no-int-to-ptr)
  };

  bool changed = false;
  if (op.opcode == Opcode::load) {
    for (int i = 0; i < count; ++i)
      result[i] = mask[i] ? wrap(reach(i).load(std::memory_order_relaxed), dtype) : values[i];
  } else if (op.opcode == Opcode::store) {
    for (int i = 0; i < count; ++i) {
      if (!mask[i]) continue;
      const std::atomic_ref place = reach(i);
      changed = changed || place.load(std::memory_order_relaxed) != static_cast<T>(values[i]);
      place.store(static_cast<T>(values[i]), std::memory_order_relaxed);
    }
  } else {
    std::fill_n(result, count, 0);
    for (int i = 0; i < count; ++i) {
      if (!mask[i]) continue;
      const std::atomic_ref place = reach(i);
      T old = place.load();
      T next = 0;
      do {
        next = static_cast<T>(updated(op.opcode, dtype, wrap(old, dtype), expected[i], values[i]));
      } while (!place.compare_exchange_weak(old, next));
      changed = changed || next != old;
      result[i] = wrap(old, dtype);
    }
  }
  return changed;
}

bool Memory::access(Frame& frame, const Op& op) const {
  switch (plan_.function.dtype(op.operands[2]).itemsize()) {
    case 1: return access_as<std::uint8_t>(frame, op);
    case 2: return access_as<std::uint16_t>(frame, op);
    case 4: return access_as<std::uint32_t>(frame, op);
    default: return access_as<std::uint64_t>(frame, op);
  }
}

}  // namespace tegula::cpu

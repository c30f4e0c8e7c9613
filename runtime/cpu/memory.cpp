#include "runtime/cpu/memory.h"

#include <atomic>
#include <limits>

#include "dsl/support/format.h"
#include "dsl/support/site.h"

namespace tegula::cpu {

using namespace ir;

namespace {

Cell address_of(const Argument& pointer) { return reinterpret_cast<Cell>(pointer.data()); }

Extent extent_of(const Argument& argument) {
  if (argument.kind() != Argument::Kind::pointer || !argument.data()) return {};
  const Cell begin = address_of(argument);
  if (argument.device()) return {begin, begin + bytes_of(argument)};
  // A raw pointer into memory that is not an Array's has to be trusted.
  return find_allocation(begin).value_or(Extent{0, ~Cell{0}});
}

std::string describe(const Scratch& scratch, Cell address, int bytes) {
  const auto [begin, end] = scratch.extent;
  return sformat("index {} of the scratch array from {}, which has {} elements",
                 static_cast<std::int64_t>(address - begin) / bytes, scratch.location, (end - begin) / bytes);
}

template <class T>
T& at(Cell address) {
  return *reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

Memory::Memory(const Plan& plan, ArrayRef<Argument> parameters) : plan_(plan), parameters_(parameters) {
  for (const Argument& parameter : parameters) extents_.push_back(extent_of(parameter));
}

Memory::Allowed Memory::find_allowed(Frame& frame, const Op& op, int element, Cell address, int bytes) const {
  const ArrayRef<Value> origins = plan_.origins[op.operands[0]];
  if (address % bytes != 0) {
    throw Fault{&op, element, sformat("misaligned {}", op.opcode),
                sformat("the address is not a multiple of {}", bytes)};
  }
  const auto is_scratch = [&](Value origin) { return codegen::is_buffer(plan_.function, origin); };
  for (const Value origin : llvm::make_filter_range(origins, is_scratch)) {
    const Scratch& scratch = frame.scratch(origin);
    if (scratch.extent.holds(address, bytes)) return {scratch.extent, &scratch};
  }
  for (const Value origin : origins) {
    if (is_scratch(origin)) continue;
    const ArrayRef<Extent> candidates = origin == codegen::unknown_origin
                                            ? ArrayRef<Extent>(extents_)
                                            : extents_[codegen::parameter_index(plan_.function, origin)];
    for (const Extent& extent : candidates) {
      if (extent.holds(address, bytes)) return {extent};
    }
    const std::optional<Extent> array = origin == codegen::unknown_origin ? find_allocation(address) : std::nullopt;
    if (array && array->holds(address, bytes)) return {*array};
  }
  bool is_negative = false;
  const auto describe_miss = [&](Value origin) {
    if (origin == codegen::unknown_origin) return sformat("the address {:#x} is in no argument and no Array", address);
    if (is_scratch(origin)) return describe(frame.scratch(origin), address, bytes);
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
bool Memory::access_as(Frame& frame, const Op& op, Elements elements) const {
  const Cell* pointers = frame[op.operands[0]];
  const Cell* mask = frame[op.operands[1]];
  const Cell* expected = frame[op.operands[2]];
  const Cell* values = frame[op.operands.back()];
  Cell* result = op.results.empty() ? nullptr : frame[op.result()];
  const DType dtype = plan_.function.dtype(op.operands[2]);

  // Other programs run on other threads, so even plain accesses are atomic, though relaxed.
  Allowed allowed;
  const auto reach = [&](int i) {
    if (!allowed.extent.holds(pointers[i], sizeof(T)) || pointers[i] % sizeof(T) != 0) {
      allowed = find_allowed(frame, op, i, pointers[i], sizeof(T));
    }
    if (allowed.scratch) {
      constexpr T written = std::numeric_limits<T>::max();
      const T mark = std::atomic_ref(at<T>(pointers[i] + allowed.scratch->marks())).load(std::memory_order_relaxed);
      if (mark != written && op.opcode != Opcode::store) {
        throw Fault{&op, i, sformat("{} of scratch memory that was never written", op.opcode),
                    describe(*allowed.scratch, pointers[i], sizeof(T))};
      }
      std::atomic_ref(at<T>(pointers[i] + allowed.scratch->marks())).store(written, std::memory_order_relaxed);
    }
    return std::atomic_ref(at<T>(pointers[i]));
  };
  const auto for_each = [&](const auto& visit) {
    for (int k = 0; k < elements.count; ++k) visit(elements[k]);
  };

  bool changed = false;
  if (op.opcode == Opcode::load) {
    for_each([&](int i) { result[i] = mask[i] ? wrap(reach(i).load(std::memory_order_relaxed), dtype) : values[i]; });
  } else if (op.opcode == Opcode::store) {
    for_each([&](int i) {
      if (!mask[i]) return;
      const std::atomic_ref place = reach(i);
      changed = changed || place.load(std::memory_order_relaxed) != static_cast<T>(values[i]);
      place.store(static_cast<T>(values[i]), std::memory_order_relaxed);
    });
  } else {
    for_each([&](int i) {
      result[i] = 0;
      if (!mask[i]) return;
      const std::atomic_ref place = reach(i);
      T old = place.load();
      T next = 0;
      do {
        next = static_cast<T>(updated(op.opcode, dtype, wrap(old, dtype), expected[i], values[i]));
      } while (!allowed.scratch && !place.compare_exchange_weak(old, next));
      if (allowed.scratch) place.store(next, std::memory_order_relaxed);  // no other thread has it
      changed = changed || next != old;
      result[i] = wrap(old, dtype);
    });
  }
  return changed;
}

bool Memory::access(Frame& frame, const Op& op, Elements elements) const {
  switch (plan_.function.dtype(op.operands[2]).itemsize()) {
    case 1: return access_as<std::uint8_t>(frame, op, elements);
    case 2: return access_as<std::uint16_t>(frame, op, elements);
    case 4: return access_as<std::uint32_t>(frame, op, elements);
    default: return access_as<std::uint64_t>(frame, op, elements);
  }
}

}  // namespace tegula::cpu

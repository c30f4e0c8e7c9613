#include <tegula/language.h>

#include "dsl/language/rules.h"
#include "dsl/support/limits.h"

namespace tegula::language {

using ir::Opcode;
using ir::Value;

namespace {

/// The option as the IR keeps it: one of the choices, which outlive the caller's string, without a leading dot.
std::string_view choose(std::string_view option, std::string_view given,
                        std::initializer_list<std::string_view> choices, std::string_view otherwise = {}) {
  if (given.empty()) return otherwise;
  const auto* found = llvm::find(choices, given);
  if (found == choices.end()) refuse(R"({} is "{}", but must be one of {})", option, given, joined(choices));
  return found->substr(found->starts_with('.') ? 1 : 0);
}

std::string_view eviction(std::string_view given) {
  return choose("eviction_policy", given, {"evict_first", "evict_last"});
}

DType pointee(Opcode opcode, const Operand& pointer) {
  if (!type_of(pointer).dtype.is_ptr()) refuse("{} needs a pointer, but got {}", opcode, type_of(pointer));
  return type_of(pointer).dtype.element_ty();
}

/// Builds a memory operation that sees the elements as `stored`, a type of their own size.
Tensor access(Opcode opcode, const Operand& pointer, const Operand& mask, std::initializer_list<Tensor> values,
              DType stored, const ir::Access& how) {
  const std::string_view name = to_string(opcode);
  const DType element = pointee(opcode, pointer);
  ir::Op op{opcode, {convert(as_value(pointer), stored.pointer()), mask_or_true(name, mask)}};
  op.access = how;
  for (const Tensor& value : values) {
    const Value cast = convert(as_value(value), element);
    op.operands.push_back(element.is_bool() ? convert(cast, stored) : bitcast(cast, stored));
  }
  // A mask may widen a block of pointers, but values may not: several would go to one address.
  if (!type_of(pointer).is_scalar()) broadcast_together(name, llvm::MutableArrayRef<Value>(op.operands).take_front(2));
  const ir::Type type = type_of(op.operands[0]).with(stored);
  for (Value& operand : op.operands) operand = tegula::broadcast(name, operand, type.shape);

  if (opcode == Opcode::store) {
    builder().append(std::move(op));
    return none;
  }
  const Value result = builder().append(std::move(op), type).result();
  return as_tensor(element.is_bool() ? convert(result, element) : bitcast(result, element));
}

DType in_memory(DType element) { return element.is_bool() ? int8 : element; }

Tensor atomic(Opcode opcode, const Operand& pointer, const Operand& mask, std::initializer_list<Tensor> values,
              const AtomicOptions& options) {
  const DType element = pointee(opcode, pointer);
  const int bits = element.primitive_bitwidth();
  const bool moves_bits = opcode == Opcode::atomic_xchg || opcode == Opcode::atomic_cas;
  const bool supported = opcode == Opcode::atomic_cas ? bits >= 16
                         : element.is_floating()
                             ? bits >= (moves_bits ? 32 : 16) && (moves_bits || opcode == Opcode::atomic_add)
                             : bits >= 32;
  if (!supported) refuse("{} does not support {}", opcode, element);
  return access(opcode, pointer, mask, values, moves_bits ? integer_type(bits, false) : element,
                {.order = choose("sem", options.sem, {"acq_rel", "acquire", "release", "relaxed"}, "acq_rel"),
                 .scope = choose("scope", options.scope, {"gpu", "cta", "sys"}, "gpu")});
}

Tensor update(Opcode opcode, const Operand& pointer, const Operand& value, const Operand& mask,
              const AtomicOptions& options) {
  const Call call(pointer);
  return atomic(opcode, pointer, mask, {value.tensor()}, options);
}

/// Floats without a sign bit order as signed integers do, and those with one in the reverse of unsigned integers.
Tensor extremum(Opcode opcode, Opcode opposite, const Operand& pointer, const Operand& value, const Operand& mask,
                const AtomicOptions& options) {
  const Call call(pointer);
  const DType element = pointee(opcode, pointer);
  if (element != float32 && element != float64) return update(opcode, pointer, value, mask, options);
  const auto as = [&](bool is_signed) { return integer_type(element.primitive_bitwidth(), is_signed); };
  const Tensor bits = cast(value, element).to(as(true), {.bitcast = true});
  const Tensor live = as_tensor(mask_or_true(to_string(opcode), mask));
  const Tensor above = update(opcode, cast(pointer, as(true).pointer()), bits, live && bits >= 0, options);
  const Tensor below = update(opposite, cast(pointer, as(false).pointer()), bits, live && bits < 0, options);
  return where(bits >= 0, above, below.to(as(true))).to(element, {.bitcast = true});
}

}  // namespace

Tensor load(const Operand& pointer, const Operand& mask, const Operand& other, const LoadOptions& options) {
  const Call call(pointer);
  if (mask.is_none() && !other.is_none()) refuse("load: `other` is given without a mask");
  return access(Opcode::load, pointer, mask, {other.is_none() ? Tensor(0) : other.tensor()},
                in_memory(pointee(Opcode::load, pointer)),
                {.cache = choose("cache_modifier", options.cache_modifier, {".ca", ".cg", ".cv"}),
                 .eviction = eviction(options.eviction_policy),
                 .order = options.volatile_ ? "volatile" : ""});
}

void store(const Operand& pointer, const Operand& value, const Operand& mask, const StoreOptions& options) {
  const Call call(pointer);
  access(Opcode::store, pointer, mask, {value.tensor()}, in_memory(pointee(Opcode::store, pointer)),
         {.cache = choose("cache_modifier", options.cache_modifier, {".wb", ".cg", ".cs", ".wt"}),
          .eviction = eviction(options.eviction_policy)});
}

Tensor atomic_add(const Operand& pointer, const Operand& value, const Operand& mask, const AtomicOptions& options) {
  return update(Opcode::atomic_add, pointer, value, mask, options);
}

Tensor atomic_and(const Operand& pointer, const Operand& value, const Operand& mask, const AtomicOptions& options) {
  return update(Opcode::atomic_and, pointer, value, mask, options);
}

Tensor atomic_or(const Operand& pointer, const Operand& value, const Operand& mask, const AtomicOptions& options) {
  return update(Opcode::atomic_or, pointer, value, mask, options);
}

Tensor atomic_xor(const Operand& pointer, const Operand& value, const Operand& mask, const AtomicOptions& options) {
  return update(Opcode::atomic_xor, pointer, value, mask, options);
}

Tensor atomic_xchg(const Operand& pointer, const Operand& value, const Operand& mask, const AtomicOptions& options) {
  return update(Opcode::atomic_xchg, pointer, value, mask, options);
}

Tensor atomic_min(const Operand& pointer, const Operand& value, const Operand& mask, const AtomicOptions& options) {
  return extremum(Opcode::atomic_min, Opcode::atomic_max, pointer, value, mask, options);
}

Tensor atomic_max(const Operand& pointer, const Operand& value, const Operand& mask, const AtomicOptions& options) {
  return extremum(Opcode::atomic_max, Opcode::atomic_min, pointer, value, mask, options);
}

Tensor atomic_cas(const Operand& pointer, const Operand& expected, const Operand& value, const AtomicOptions& options) {
  const Call call(pointer);
  return atomic(Opcode::atomic_cas, pointer, none, {expected.tensor(), value.tensor()}, options);
}

Tensor scratch(const Shape& shape, DType dtype, Location at) {
  const Call call(at);
  if (dtype.is_ptr()) refuse("scratch cannot hold pointers. Keep offsets in it");
  std::int64_t elements = 1;
  for (const std::int64_t side : shape) {
    if (side <= 0) refuse("scratch: each side must be positive, but the shape is [{}]", joined(shape));
    elements *= std::min(side, limits::block_elements + 1);
    if (elements > limits::block_elements) {
      refuse<Unfit>("scratch: [{}] is more than {} elements", joined(shape), limits::block_elements);
    }
  }
  // It goes before any loop that the call is in, so that every iteration sees one array.
  const Value first = builder().function().new_value({dtype.pointer()});
  builder().outermost().ops.push_back({Opcode::scratch, {}, {first}, {elements}, builder().location});
  return as_tensor(first);
}

void debug_barrier(Location at) {
  const Call call(at);
  builder().append({Opcode::barrier});
}

}  // namespace tegula::language

// Tensor descriptors, as plain loads and stores. What the hardware's descriptors demand becomes hints.
#include <tegula/language.h>

#include <numeric>

#include "dsl/language/window.h"

namespace tegula::language {
namespace {

constexpr int alignment = 16;
constexpr AtomicOptions relaxed{.sem = "relaxed"};

/// `assume`, with the words that the interpreter says if it is false.
void demand(const Tensor& condition, std::string rule) {
  ir::Op op{ir::Opcode::assume, {as_value(condition)}};
  op.texts = {std::move(rule)};
  builder().append(std::move(op));
}

/// A pointer, or a number of elements, with the promise that it is aligned.
Tensor aligned(std::string_view what, const Tensor& x, const Tensor& base) {
  const int factor = x.dtype().is_ptr() ? alignment : alignment / base.dtype().element_ty().itemsize();
  demand((x.to(int64) & (factor - 1)) == 0,
         sformat("a descriptor's {} is not a multiple of {} bytes", what, alignment));
  return multiple_of(x, factor);
}

/// A literal is refused at once. It has just become a constant of the region that is being traced.
void check_last_stride(const Tensor& stride) {
  const ir::Value value = as_value(stride);
  for (const ir::Op& op : builder().region().ops) {
    if (op.opcode != ir::Opcode::constant || op.result() != value || op.numbers[0] == 1) continue;
    refuse("make_tensor_descriptor: the last stride must be 1, but is {}", op.numbers[0]);
  }
  demand(stride == 1, "a descriptor's last stride is not 1");
}

Window window_of(std::string_view name, const TensorDescriptor& descriptor, const Scalars& offsets) {
  BlockPointer block{descriptor.base, descriptor.shape, descriptor.strides,
                     window_offsets(name, offsets, descriptor.block_shape), descriptor.block_shape};
  block.offsets.back() = aligned("last offset", block.offsets.back(), block.base);
  std::vector<int> every_axis(offsets.size());
  std::iota(every_axis.begin(), every_axis.end(), 0);
  return window_at(block, every_axis);
}

Window window_of_rows(std::string_view name, const TensorDescriptor& descriptor, const Operand& rows,
                      const Operand& column) {
  const Shape& block_shape = descriptor.block_shape;
  if (block_shape.size() != 2 || block_shape[0] != 1) {
    refuse("{} needs a descriptor whose block is one row, but its shape is [{}]", name, joined(block_shape));
  }
  const ir::Type type = type_of(rows);
  if (type.rank() != 1 || !type.dtype.is_int() || type.dtype.primitive_bitwidth() > 32) {
    refuse("{}: the rows must be one dimension of integers of at most 32 bits, but are {}", name, type);
  }
  const Window first = window_of(name, descriptor, {0, column.tensor()});
  const Tensor row = cast(rows, int32)(all, none);
  return {first.pointers + row * descriptor.strides[0], first.mask & is_within(row, descriptor.shape[0])};
}

void check_value(std::string_view name, const Window& window, const Operand& value) {
  if (type_of(value).shape == type_of(window.pointers).shape) return;
  refuse("{}: the descriptor takes a block of shape [{}], but got {}", name, joined(window.pointers.shape()),
         type_of(value));
}

Window window_to_write(std::string_view name, const TensorDescriptor& descriptor, const Scalars& offsets,
                       const Operand& value) {
  const Window window = window_of(name, descriptor, offsets);
  check_value(name, window, value);
  return window;
}

using Atomic = Tensor(const Operand&, const Operand&, const Operand&, const AtomicOptions&);
using Extremum = Tensor(const Operand&, const Operand&, const ExtremumOptions&);

void update(std::string_view name, Atomic& atomic, const TensorDescriptor& descriptor, const Scalars& offsets,
            const Operand& value) {
  const Call call(value);
  const Window window = window_to_write(name, descriptor, offsets, value);
  atomic(window.pointers, value, window.mask, relaxed);
}

/// No plain atomic compares floats of 16 bits, so those are swapped until every element has settled.
void update_extreme(std::string_view name, Atomic& atomic, Extremum& better, const TensorDescriptor& descriptor,
                    const Scalars& offsets, const Operand& value) {
  const Call call(value);
  const DType element = descriptor.base.dtype().element_ty();
  if (element != float16 && element != bfloat16) return update(name, atomic, descriptor, offsets, value);
  const Window window = window_to_write(name, descriptor, offsets, value);
  const Tensor pointers = window.pointers.to(uint16.pointer());
  Tensor pending = window.mask;
  Tensor old = load(pointers, pending, none, {.volatile_ = true});
  TL_WHILE (reduce_or(pending)) {
    const Tensor best = better(old.to(element, {.bitcast = true}), cast(value, element), {}).to(element);
    // A swap has no mask. The elements that are done swap a word of the array with itself.
    const Tensor seen = atomic_cas(where(pending, pointers, descriptor.base.to(uint16.pointer())), old,
                                   where(pending, best.to(uint16, {.bitcast = true}), old), relaxed);
    pending &= seen != old;
    old = seen;
  }
}

}  // namespace

TensorDescriptor make_tensor_descriptor(const Operand& base, const Scalars& shape, const Scalars& strides,
                                        const Shape& block_shape, std::string_view padding_option) {
  const Call call(base);
  constexpr std::string_view name = "make_tensor_descriptor";
  const Tensor start = window_base(name, base);
  const ir::Type block{start.dtype().element_ty(), tegula::block_shape(name, block_shape)};
  if (block.is_scalar() || block.shape.back() * block.dtype.itemsize() < alignment) {
    refuse("{}: the block's last dimension must have at least {} bytes, but the block is {}", name, alignment, block);
  }
  TensorDescriptor descriptor{.base = aligned("base", start, start),
                              .shape = per_dimension(name, "shape", shape, block_shape, int32),
                              .strides = per_dimension(name, "strides", strides, block_shape, int64),
                              .block_shape = block_shape,
                              .pads_with_nan = is_nan_padding(name, padding_option, block.dtype)};
  check_last_stride(strides.back());
  for (Tensor& stride : std::span(descriptor.strides).first(block.rank() - 1)) {
    stride = aligned("stride", stride, start);
  }
  return descriptor;
}

Tensor TensorDescriptor::load(const Scalars& offsets, Location at) const {
  const Call call(at);
  const Window window = window_of("load", *this, offsets);
  return language::load(window.pointers, window.mask, window.padding(pads_with_nan));
}

void TensorDescriptor::store(const Scalars& offsets, const Operand& value) const {
  const Call call(value);
  const Window window = window_to_write("store", *this, offsets, value);
  language::store(window.pointers, value, window.mask);
}

Tensor TensorDescriptor::gather(const Operand& rows, const Operand& column) const {
  const Call call(rows);
  const Window window = window_of_rows("gather", *this, rows, column);
  return language::load(window.pointers, window.mask, window.padding(pads_with_nan));
}

void TensorDescriptor::scatter(const Operand& value, const Operand& rows, const Operand& column) const {
  const Call call(value);
  const Window window = window_of_rows("scatter", *this, rows, column);
  check_value("scatter", window, value);
  language::store(window.pointers, value, window.mask);
}

void TensorDescriptor::atomic_add(const Scalars& offsets, const Operand& value) const {
  update("atomic_add", language::atomic_add, *this, offsets, value);
}

void TensorDescriptor::atomic_and(const Scalars& offsets, const Operand& value) const {
  update("atomic_and", language::atomic_and, *this, offsets, value);
}

void TensorDescriptor::atomic_or(const Scalars& offsets, const Operand& value) const {
  update("atomic_or", language::atomic_or, *this, offsets, value);
}

void TensorDescriptor::atomic_xor(const Scalars& offsets, const Operand& value) const {
  update("atomic_xor", language::atomic_xor, *this, offsets, value);
}

void TensorDescriptor::atomic_min(const Scalars& offsets, const Operand& value) const {
  update_extreme("atomic_min", language::atomic_min, minimum, *this, offsets, value);
}

void TensorDescriptor::atomic_max(const Scalars& offsets, const Operand& value) const {
  update_extreme("atomic_max", language::atomic_max, maximum, *this, offsets, value);
}

Tensor load_tensor_descriptor(const TensorDescriptor& descriptor, const Scalars& offsets, Location at) {
  return descriptor.load(offsets, at);
}

void store_tensor_descriptor(const TensorDescriptor& descriptor, const Scalars& offsets, const Operand& value) {
  descriptor.store(offsets, value);
}

}  // namespace tegula::language

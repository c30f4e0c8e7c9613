#include <tegula/language.h>

#include "dsl/language/window.h"

namespace tegula::language {
namespace {

bool are_distinct_axes(const std::vector<int>& axes, const Shape& shape) {
  return llvm::all_of(axes,
                      [&](int axis) { return axis >= 0 && axis < std::ssize(shape) && llvm::count(axes, axis) == 1; });
}

Window checked_window(std::string_view name, const BlockPointer& block, const std::vector<int>& boundary_check) {
  if (!are_distinct_axes(boundary_check, block.block_shape)) {
    refuse("{}: boundary_check is ({}), but must list distinct dimensions of a block of shape [{}]", name,
           joined(boundary_check), joined(block.block_shape));
  }
  return window_at(block, boundary_check);
}

}  // namespace

BlockPointer make_block_ptr(const Operand& base, const Scalars& shape, const Scalars& strides, const Scalars& offsets,
                            const Shape& block_shape, const std::vector<int>& order) {
  const Call call(base);
  constexpr std::string_view name = "make_block_ptr";
  const Tensor start = window_base(name, base);
  tegula::block_shape(name, block_shape);
  // The order is only checked: the compiler reads it from the strides.
  if (order.size() != block_shape.size() || !are_distinct_axes(order, block_shape)) {
    refuse("{}: order is ({}), but must be a permutation of the dimensions of a block of shape [{}]", name,
           joined(order), joined(block_shape));
  }
  return {.base = start.dtype() == int1.pointer() ? start.to(int8.pointer()) : start,
          .shape = per_dimension(name, "shape", shape, block_shape, int64),
          .strides = per_dimension(name, "strides", strides, block_shape, int64),
          .offsets = window_offsets(name, offsets, block_shape),
          .block_shape = block_shape};
}

BlockPointer advance(const BlockPointer& block, const Scalars& offsets, Location at) {
  const Call call(at);
  const Scalars steps = window_offsets("advance", offsets, block.block_shape);
  BlockPointer moved = block;
  for (auto [offset, step] : llvm::zip(moved.offsets, steps)) offset += step;
  return moved;
}

Tensor load(const BlockPointer& block, const BlockLoadOptions& options, Location at) {
  const Call call(at);
  const bool with_nan = is_nan_padding("load", options.padding_option, block.base.dtype().element_ty());
  const Window window = checked_window("load", block, options.boundary_check);
  return load(window.pointers, window.mask, window.padding(with_nan),
              {options.cache_modifier, options.eviction_policy, options.volatile_});
}

void store(const BlockPointer& block, const Operand& value, const BlockStoreOptions& options) {
  const Call call(value);
  const ir::Type wanted{block.base.dtype().element_ty(), tegula::block_shape("store", block.block_shape)};
  const ir::Type given = type_of(value);
  if (!given.is_scalar() && given.shape != wanted.shape) {
    refuse("store: the block pointer takes {} or a scalar, but got {}", wanted, given);
  }
  if (!value.is_literal() && given.dtype != wanted.dtype) {
    refuse("store: the block pointer takes {}, but got {}. Cast it", wanted, given);
  }
  const Window window = checked_window("store", block, options.boundary_check);
  store(window.pointers, value, window.mask, {options.cache_modifier, options.eviction_policy});
}

}  // namespace tegula::language

#include "dsl/language/window.h"

#include <limits>

namespace tegula::language {

Tensor Window::padding(bool with_nan) const {
  return with_nan && mask != none ? Tensor(std::numeric_limits<double>::quiet_NaN()) : Tensor(none);
}

// As an unsigned number a negative index is too large, so one comparison of 32 bits checks both sides.
Tensor is_within(const Tensor& indices, const Tensor& length) {
  return indices.to(uint32) < clamp(length.to(int64), 0, std::int64_t{1} << 31).to(uint32);
}

// The offsets move only a scalar, so a loop does not compute the block's own distances again.
Window window_at(const BlockPointer& block, ir::ArrayRef<int> checked) {
  Tensor corner = block.base;
  Tensor distances = zeros({}, int64);
  Tensor mask = none;
  for (int axis = 0; axis < std::ssize(block.block_shape); ++axis) {
    Shape along(block.block_shape.size(), 1);
    along[axis] = block.block_shape[axis];
    const Tensor steps = reshape(arange(0, along[axis]), along);
    corner += block.offsets[axis] * block.strides[axis];
    distances += steps * block.strides[axis];
    if (!llvm::is_contained(checked, axis)) continue;
    const Tensor inside = is_within(add(block.offsets[axis], steps, {.sanitize_overflow = false}), block.shape[axis]);
    mask = mask == none ? inside : mask & inside;
  }
  return {corner + distances, mask};
}

Tensor window_base(std::string_view name, const Operand& base) {
  const ir::Type type = type_of(base);
  if (!type.dtype.is_ptr() || !type.is_scalar()) refuse("{}: the base must be one pointer, but is {}", name, type);
  return base.tensor();
}

Scalars per_dimension(std::string_view name, std::string_view what, const Scalars& given, const Shape& block_shape,
                      DType dtype) {
  if (given.size() != block_shape.size()) {
    refuse("{}: a block of shape [{}] needs {} numbers for `{}`, but got {}", name, joined(block_shape),
           block_shape.size(), what, given.size());
  }
  Scalars scalars;
  for (const Tensor& number : given) {
    const ir::Type type = type_of(number);
    if (!type.dtype.is_int() || type.size() != 1)
      refuse("{}: `{}` takes integer scalars, but got {}", name, what, type);
    scalars.push_back(reshape(number, {}).to(dtype));
  }
  return scalars;
}

Scalars window_offsets(std::string_view name, const Scalars& given, const Shape& block_shape) {
  const Scalars offsets = per_dimension(name, "offsets", given, block_shape, int32);
  for (const Tensor& offset : given) {
    if (offset.dtype().primitive_bitwidth() <= 32) continue;
    refuse("{}: offsets have at most 32 bits, but got {}. Cast it to int32, or add it to the base", name,
           offset.dtype());
  }
  return offsets;
}

bool is_nan_padding(std::string_view name, std::string_view option, DType element) {
  if (option.empty() || option == "zero") return false;
  if (option != "nan") refuse(R"({}: padding_option is "{}", but must be "zero" or "nan")", name, option);
  if (!element.is_floating()) refuse(R"({}: padding_option cannot be "nan" for {})", name, element);
  return true;
}

}  // namespace tegula::language

// What block pointers and descriptors share: the addresses and the mask of a block at some place in a strided array.
#pragma once

#include <tegula/language.h>

#include <string_view>

#include "dsl/language/rules.h"

namespace tegula::language {

struct Window {
  Tensor pointers;
  /// None if no dimension is checked.
  Tensor mask = none;

  /// What a load gives where the mask is false.
  Tensor padding(bool with_nan) const;
};

Window window_at(const BlockPointer& block, ir::ArrayRef<int> checked);

/// Whether each index is at least 0 and less than the length.
Tensor is_within(const Tensor& indices, const Tensor& length);

/// Refuses anything but a scalar pointer.
Tensor window_base(std::string_view name, const Operand& base);
/// One integer scalar for each dimension, cast to the dtype.
Scalars per_dimension(std::string_view name, std::string_view what, const Scalars& given, const Shape& block_shape,
                      DType dtype);
/// The same for offsets, which are int32 and are never narrowed to that.
Scalars window_offsets(std::string_view name, const Scalars& given, const Shape& block_shape);
/// Reads a `padding_option`.
bool is_nan_padding(std::string_view name, std::string_view option, DType element);

}  // namespace tegula::language

// Block pointers and tensor descriptors: windows on a strided array, which make their own offsets and masks.
#pragma once

#include <tegula/language/memory.h>
#include <tegula/tensor.h>

#include <string_view>
#include <vector>

#pragma GCC visibility push(default)
namespace tegula::language {

/// A scalar for each dimension. Assigning to it assigns to each, so a traced loop can carry it.
class Scalars : public std::vector<Tensor> {
 public:
  using vector::vector;
  Scalars() = default;
  Scalars(const Scalars&) = default;
  Scalars& operator=(const Scalars&) = default;
};

/// What `make_block_ptr` gives. Its fields are for reading.
struct BlockPointer {
  Tensor base;
  Scalars shape, strides, offsets;
  Shape block_shape;
};

/// The options of a `load` through a block pointer. The last three are those of any load.
struct BlockLoadOptions {
  /// The dimensions in which elements outside the array are not read.
  std::vector<int> boundary_check{};
  /// What those elements are: "zero" (the default) or "nan".
  std::string_view padding_option{};
  std::string_view cache_modifier{};
  std::string_view eviction_policy{};
  bool volatile_ = false;
};

/// The options of a `store` through one.
struct BlockStoreOptions {
  /// The dimensions in which elements outside the array are not written.
  std::vector<int> boundary_check{};
  std::string_view cache_modifier{};
  std::string_view eviction_policy{};
};

/// A block at `offsets` in an array. Strides count elements. `order` lists the dimensions, the fastest first.
/// Offsets have at most 32 bits, and addresses are computed in 64.
BlockPointer make_block_ptr(const Operand& base, const Scalars& shape, const Scalars& strides, const Scalars& offsets,
                            const Shape& block_shape, const std::vector<int>& order);
/// The block moved by `offsets`.
[[nodiscard]] BlockPointer advance(const BlockPointer& block, const Scalars& offsets,
                                   Location at = Location::current());
/// The block's elements.
Tensor load(const BlockPointer& block, const BlockLoadOptions& options = {}, Location at = Location::current());
/// The value has the element type, unless it is a literal, and is a scalar or has the block's shape.
void store(const BlockPointer& block, const Operand& value, const BlockStoreOptions& options = {});

/// What `make_tensor_descriptor` gives. Outside the array's shape it reads padding and writes nothing.
/// Its fields are for reading.
struct TensorDescriptor {
  /// Reads or writes the block at `offsets`. The value has the block's shape, and is cast.
  Tensor load(const Scalars& offsets, Location at = Location::current()) const;
  void store(const Scalars& offsets, const Operand& value) const;

  /// These are relaxed, and give nothing back.
  void atomic_add(const Scalars& offsets, const Operand& value) const;
  void atomic_min(const Scalars& offsets, const Operand& value) const;
  void atomic_max(const Scalars& offsets, const Operand& value) const;
  void atomic_and(const Scalars& offsets, const Operand& value) const;
  void atomic_or(const Scalars& offsets, const Operand& value) const;
  void atomic_xor(const Scalars& offsets, const Operand& value) const;

  /// The given rows from one column on, of a descriptor whose block is a single row.
  Tensor gather(const Operand& rows, const Operand& column) const;
  void scatter(const Operand& value, const Operand& rows, const Operand& column) const;

  Tensor base;
  Scalars shape, strides;
  Shape block_shape;
  bool pads_with_nan = false;
};

/// The last stride is 1. The base, the other strides and the last offset of each access are multiples of 16 bytes,
/// which the interpreter checks. `padding_option` is "zero" or "nan".
TensorDescriptor make_tensor_descriptor(const Operand& base, const Scalars& shape, const Scalars& strides,
                                        const Shape& block_shape, std::string_view padding_option = "zero");
/// Triton's other spelling of the descriptor's `load` and `store`.
Tensor load_tensor_descriptor(const TensorDescriptor& descriptor, const Scalars& offsets,
                              Location at = Location::current());
void store_tensor_descriptor(const TensorDescriptor& descriptor, const Scalars& offsets, const Operand& value);

}  // namespace tegula::language
#pragma GCC visibility pop

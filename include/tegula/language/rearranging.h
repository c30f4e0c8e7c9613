// Moving elements within a block, and sorting them.
#pragma once

#include <tegula/tensor.h>

#include <cstdint>
#include <utility>

#pragma GCC visibility push(default)
namespace tegula::language {

/// The options of `sort` and `bitonic_merge`.
struct SortOptions {
  bool descending = false;
};

/// Stacks two blocks along a new last dimension of length 2.
Tensor join(const Operand& a, const Operand& b);
/// Undoes `join`.
std::pair<Tensor, Tensor> split(const Operand& x);
/// Takes elements from a and b in turn along the last dimension.
Tensor interleave(const Operand& a, const Operand& b);
/// The elements of a, then those of b, along the first dimension.
Tensor cat(const Operand& a, const Operand& b);
/// Reverses one dimension.
Tensor flip(const Operand& x, int dim = -1);
/// The elements of `source` at the places that `index` gives along an axis. The other dimensions must agree.
Tensor gather(const Operand& source, const Operand& index, int axis);

/// Sorts along one dimension.
Tensor sort(const Operand& x, int dim = -1, const SortOptions& options = {});
/// The k greatest along a dimension, in descending order. k is a power of two.
Tensor topk(const Operand& x, std::int64_t k, int dim = -1);
/// Sorts runs that first rise and then fall, or the reverse.
Tensor bitonic_merge(const Operand& x, int dim = -1, const SortOptions& options = {});

}  // namespace tegula::language
#pragma GCC visibility pop

#include <tegula/language.h>

#include <numeric>

#include "dsl/language/rules.h"

namespace tegula::language {

using ir::Opcode;
using ir::Value;

namespace {

Tensor grid_query(Opcode opcode, int axis, Location at) {
  const Call call(at);
  if (axis < 0 || axis > 2) refuse("{}: the axis must be 0, 1 or 2, but is {}", opcode, axis);
  return as_tensor(builder().make(opcode, {}, {int32}, axis));
}

}  // namespace

Tensor program_id(int axis, Location at) { return grid_query(Opcode::program_id, axis, at); }
Tensor num_programs(int axis, Location at) { return grid_query(Opcode::num_programs, axis, at); }

std::pair<Tensor, Tensor> swizzle2d(const Operand& i, const Operand& j, const Operand& size_i, const Operand& size_j,
                                    const Operand& size_g) {
  const Call call(i);
  for (const Operand* operand : {&i, &j, &size_i, &size_j, &size_g}) {
    if (!type_of(*operand).dtype.is_int()) refuse("swizzle2d takes integers, but got {}", type_of(*operand));
  }
  const Tensor place = i * size_j + j;
  const Tensor group_size = (size_g * size_j).to(place.dtype());
  const Tensor first_row = place / group_size * size_g;
  const Tensor rows = minimum(size_i - first_row, size_g);
  return {first_row + place % group_size % rows, place % group_size / rows};
}

Tensor arange(std::int64_t start, std::int64_t end, Location at) {
  const Call call(at);
  if (start < INT32_MIN || end > std::int64_t{INT32_MAX} + 1 || end <= start) {
    refuse("arange({}, {}): the end must be above the start, and the values must fit in int32", start, end);
  }
  return as_tensor(builder().make(Opcode::arange, {}, {int32, block_shape("arange", end - start)}, start));
}

Tensor full(const Shape& shape, const Operand& value, DType dtype) {
  const Call call(value);
  if (type_of(value).size() != 1) refuse("full: the value must be a scalar, but is {}", type_of(value));
  const Value scalar = value.is_literal() && !dtype.is_ptr() ? constant(value.literal(), dtype)
                                                             : convert(tegula::reshape(as_value(value), {}), dtype);
  return as_tensor(builder().broadcast(scalar, block_shape("full", shape)));
}

Tensor zeros(const Shape& shape, DType dtype, Location at) { return full(shape, {0, at}, dtype); }

Tensor zeros_like(const Operand& x) {
  const Call call(x);
  return zeros(x.tensor().shape(), type_of(x).dtype);
}

std::pair<Tensor, Tensor> broadcast(const Operand& a, const Operand& b) {
  const Call call(a);
  ir::Values values = {as_value(a), as_value(b)};
  broadcast_together("broadcast", values);
  return {as_tensor(values[0]), as_tensor(values[1])};
}

Tensor broadcast_to(const Operand& x, const Shape& shape) {
  const Call call(x);
  return as_tensor(tegula::broadcast("broadcast_to", as_value(x), block_shape("broadcast_to", shape)));
}

Tensor expand_dims(const Operand& x, int axis) {
  const Call call(x);
  Shape shape = x.tensor().shape();
  shape.insert(shape.begin() + resolve_axis("expand_dims", axis, type_of(x).rank() + 1), 1);
  return reshape(x, shape);
}

Tensor reshape(const Operand& x, const Shape& shape) {
  const Call call(x);
  const ir::Type wanted{type_of(x).dtype, block_shape("reshape", shape)};
  if (wanted.size() != type_of(x).size()) {
    refuse("reshape: {} and {} differ in their numbers of elements", type_of(x), wanted);
  }
  return as_tensor(tegula::reshape(as_value(x), wanted.shape));
}

Tensor view(const Operand& x, const Shape& shape) { return reshape(x, shape); }

Tensor ravel(const Operand& x) {
  const Call call(x);
  return reshape(x, {type_of(x).size()});
}

Tensor permute(const Operand& x, const std::vector<int>& dims) {
  const Call call(x);
  const ir::Type type = type_of(x);
  ir::Numbers order;
  ir::Type permuted{type.dtype};
  for (const int dim : dims) {
    const int axis = dim < 0 ? dim + type.rank() : dim;
    if (std::ssize(dims) != type.rank() || axis < 0 || axis >= type.rank() || llvm::is_contained(order, axis)) break;
    order.push_back(axis);
    permuted.shape.push_back(type.shape[axis]);
  }
  if (permuted.rank() != type.rank() || order.size() != dims.size()) {
    refuse("permute: ({}) is not a permutation of the dimensions of {}", joined(dims), type);
  }
  if (llvm::is_sorted(order)) return x.tensor();
  return as_tensor(builder().make(Opcode::permute, as_value(x), permuted, order));
}

Tensor trans(const Operand& x, const std::vector<int>& dims) {
  const Call call(x);
  if (!dims.empty()) return permute(x, dims);
  const int rank = type_of(x).rank();
  if (rank < 2) refuse("trans needs at least two dimensions, but got {}", type_of(x));
  std::vector<int> swapped(rank);
  std::iota(swapped.begin(), swapped.end(), 0);
  std::swap(swapped[rank - 2], swapped[rank - 1]);
  return permute(x, swapped);
}

}  // namespace tegula::language

// Joining, splitting, flipping and sorting. Each works on some bits of an element's index, and costs nothing on a GPU
// where registers hold those bits.
#include <tegula/language.h>

#include "dsl/language/rules.h"

namespace tegula::language {

using ir::Opcode;
using ir::Value;

namespace {

/// Element i of the result is element `i ^ bits` of x.
Tensor mirrored(const Tensor& x, std::int64_t bits) {
  return bits == 0 ? x : as_tensor(builder().make(Opcode::mirror, as_value(x), type_of(x), bits));
}

/// Whether each element of a flat block has this bit set in its index.
Tensor has_bit(std::int64_t size, int bit) {
  const Tensor which = reshape(arange(0, 2).to(int1), {2, 1});
  return ravel(broadcast_to(which, {size >> (bit + 1), 2, 1 << bit}));
}

/// a and b along a new dimension, which is the first or the last.
Tensor stack(std::string_view name, const Operand& a, const Operand& b, bool first) {
  if (!a.is_literal() && !b.is_literal() && type_of(a).dtype != type_of(b).dtype) {
    refuse("{} takes blocks of one dtype, but got {} and {}", name, type_of(a), type_of(b));
  }
  const DType dtype = promote(name, a, b);
  ir::Values both = {coerce(a, dtype), coerce(b, dtype)};
  broadcast_together(name, both);
  Shape pair(type_of(both[0]).rank() + 1, 1);
  (first ? pair.front() : pair.back()) = 2;
  const auto lifted = [&](Value value) { return expand_dims(as_tensor(value), first ? 0 : -1); };
  return where(reshape(arange(0, 2).to(int1), pair), lifted(both[1]), lifted(both[0]));
}

/// Batcher's bitonic network, on every line of a block at once. Its steps are Triton's, so NaNs and zeros end up alike.
class Network {
 public:
  Network(std::string_view name, const Operand& x, int dim, bool descending)
      : type_(type_of(x)),
        axis_(resolve_axis(name, dim, type_.rank())),
        low_(type_.first_bit(axis_)),
        bits_(ir::log2(type_.shape[axis_])),
        descending_(descending),
        flat_(ravel(x).to(is_narrow_float(type_.dtype) ? float32 : type_.dtype)) {}

  int line_bits() const { return bits_; }

  /// Sorts bitonic runs of 2^bits elements. Neighbours go in opposite directions, unless a run is the whole line.
  void merge(int bits) {
    const std::int64_t size = flat_.numel();
    const Tensor falls = bits < bits_ ? has_bit(size, low_ + bits) : Tensor(descending_);
    for (int bit = low_ + bits - 1; bit >= low_; --bit) {
      const Tensor partner = mirrored(flat_, 1 << bit);
      flat_ = where((flat_ > partner) != (falls ^ has_bit(size, bit)), partner, flat_);
    }
  }

  void sort(int bits) {
    for (int run = 1; run <= bits; ++run) merge(run);
  }

  /// Of two neighbouring sorted runs of 2^bits elements, keeps the greatest half.
  void keep_greatest(int bits) {
    flat_ = ravel(max(reshape(flat_, {flat_.numel() >> (low_ + bits + 1), 2, 1 << (low_ + bits)}), 1));
    type_.dtype = flat_.dtype();
    --bits_;
    merge(bits);
  }

  Tensor result() const {
    Shape shape(type_.shape.begin(), type_.shape.end());
    shape[axis_] = 1 << bits_;
    return reshape(flat_, shape).to(type_.dtype);
  }

 private:
  ir::Type type_;
  int axis_;
  int low_, bits_;  // a line owns this many bits of the index, from `low_` up
  bool descending_;
  Tensor flat_;
};

}  // namespace

Tensor join(const Operand& a, const Operand& b) {
  const Call call(a);
  return stack("join", a, b, false);
}

std::pair<Tensor, Tensor> split(const Operand& x) {
  const Call call(x);
  if (type_of(x).is_scalar() || type_of(x).shape.back() != 2) {
    refuse("split: the last dimension must have length 2, but the block is {}", type_of(x));
  }
  // Over two elements a reduction calls its function once, with them in order.
  const auto sides = [](const Tensor& left, const Tensor&, const Tensor&, const Tensor& right) {
    return std::tuple{left, right};
  };
  const auto [left, right] = reduce({x.tensor(), x.tensor()}, -1, sides);
  return {left, right};
}

Tensor interleave(const Operand& a, const Operand& b) {
  const Call call(a);
  const Tensor pairs = stack("interleave", a, b, false);
  Shape shape = pairs.shape();
  if (shape.size() == 1) return pairs;
  shape.pop_back();
  shape.back() *= 2;
  return reshape(pairs, shape);
}

Tensor cat(const Operand& a, const Operand& b) {
  const Call call(a);
  if (type_of(a).is_scalar() || type_of(a).shape != type_of(b).shape) {
    refuse("cat takes two blocks of one shape, but got {} and {}", type_of(a), type_of(b));
  }
  Shape shape = a.tensor().shape();
  shape.front() *= 2;
  return reshape(stack("cat", a, b, true), shape);
}

Tensor flip(const Operand& x, int dim) {
  const Call call(x);
  const ir::Type type = type_of(x);
  const int axis = resolve_axis("flip", dim, type.rank());
  return mirrored(x.tensor(), (type.shape[axis] - 1) << type.first_bit(axis));
}

Tensor gather(const Operand& source, const Operand& index, int axis) {
  const Call call(source);
  const ir::Type from = type_of(source);
  const ir::Type places = type_of(index);
  if (!places.dtype.is_int()) refuse("gather: the index must hold integers, but is {}", places);
  axis = resolve_axis("gather", axis, from.rank());
  ir::Numbers wanted = from.shape;
  if (places.rank() == from.rank()) wanted[axis] = places.shape[axis];
  if (places.shape != wanted) {
    refuse("gather: the source is {} and the index is {}, but they may differ only along axis {}", from, places, axis);
  }
  return as_tensor(builder().make(Opcode::gather, {as_value(index), as_value(source)}, places.with(from.dtype), axis));
}

Tensor sort(const Operand& x, int dim, const SortOptions& options) {
  const Call call(x);
  Network network("sort", x, dim, options.descending);
  network.sort(network.line_bits());
  return network.result();
}

Tensor topk(const Operand& x, std::int64_t k, int dim) {
  const Call call(x);
  Network network("topk", x, dim, true);
  if (k <= 0 || (k & (k - 1)) != 0 || ir::log2(k) > network.line_bits()) {
    refuse("topk: k must be a power of two up to {}, but is {}", 1 << network.line_bits(), k);
  }
  network.sort(ir::log2(k));
  while (network.line_bits() > ir::log2(k)) network.keep_greatest(ir::log2(k));
  return network.result();
}

Tensor bitonic_merge(const Operand& x, int dim, const SortOptions& options) {
  const Call call(x);
  Network network("bitonic_merge", x, dim, options.descending);
  network.merge(network.line_bits());
  return network.result();
}

}  // namespace tegula::language

// Reductions, scans and counting.
#pragma once

#include <tegula/detail/callbacks.h>
#include <tegula/tensor.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#pragma GCC visibility push(default)
namespace tegula::language {

/// The axis of a reduction, counted from the end if negative. `tl::none` stands for all axes.
struct Axis {
  Axis(int axis) : index(axis) {}
  Axis(None) {}

  std::optional<int> index;
};

/// The options of a reduction.
struct ReduceOptions {
  /// Leaves the reduced dimensions in the shape, with length 1.
  bool keep_dims = false;
};

/// Those of `sum`.
struct SumOptions {
  bool keep_dims = false;
  /// The type to sum in. By default integers narrower than 32 bits are widened.
  std::optional<DType> dtype{};
};

/// The options of a scan.
struct ScanOptions {
  /// Scans from the last element to the first.
  bool reverse = false;
};

/// Those of `cumsum`, whose `dtype` is as for `sum`.
struct CumsumOptions {
  bool reverse = false;
  std::optional<DType> dtype{};
};

/// The sum along an axis, or of all elements.
Tensor sum(const Operand& x, Axis axis = none, const SumOptions& options = {});
/// The greatest and the least. They ignore a NaN, and widen anything narrower than 32 bits.
Tensor max(const Operand& x, Axis axis = none, const ReduceOptions& options = {});
Tensor min(const Operand& x, Axis axis = none, const ReduceOptions& options = {});
/// The int32 index of the extreme: the lowest of a tie, and into the flattened block if no axis is given.
Tensor argmax(const Operand& x, Axis axis = none, const ReduceOptions& options = {});
Tensor argmin(const Operand& x, Axis axis = none, const ReduceOptions& options = {});
/// The extreme and its index. Only bf16 is widened.
std::tuple<Tensor, Tensor> max_with_indices(const Operand& x, Axis axis = none, const ReduceOptions& options = {});
std::tuple<Tensor, Tensor> min_with_indices(const Operand& x, Axis axis = none, const ReduceOptions& options = {});

/// The exclusive or, and the or, of integers.
Tensor xor_sum(const Operand& x, Axis axis = none, const ReduceOptions& options = {});
Tensor reduce_or(const Operand& x, Axis axis = none, const ReduceOptions& options = {});

/// Running products and sums, each of which includes its own element.
Tensor cumprod(const Operand& x, int axis = 0, const ScanOptions& options = {});
Tensor cumsum(const Operand& x, int axis = 0, const CumsumOptions& options = {});
/// `exp(x)` over its sum along an axis, computed so that it cannot overflow.
Tensor softmax(const Operand& x, int axis = 0);

/// The int32 counts of the values 0 to `num_bins - 1` in a block of integers. Other values are not counted.
Tensor histogram(const Operand& x, std::int64_t num_bins, const Operand& mask = none);

namespace detail {
std::vector<Tensor> reduce(std::span<const Tensor> blocks, Axis axis, const Combine& combine,
                           const ReduceOptions& options, Location at);
std::vector<Tensor> scan(std::span<const Tensor> blocks, int axis, const Combine& combine, const ScanOptions& options,
                         Location at);
}  // namespace detail

/// Reduces with an associative and commutative function of two scalars.
template <class F>
Tensor reduce(const Operand& x, Axis axis, F&& combine, const ReduceOptions& options = {}) {
  return detail::reduce(std::array{x.tensor()}, axis, detail::as_combine<1>(combine), options, x.location())[0];
}

/// Reduces several blocks together. `combine` takes all left values, then all right ones, and gives a tuple.
template <std::size_t N, class F>
auto reduce(const Tensor (&blocks)[N], Axis axis, F&& combine, const ReduceOptions& options = {},
            Location at = Location::current()) {
  return detail::as_tuple<N>(detail::reduce(blocks, axis, detail::as_combine<N>(combine), options, at));
}

/// The running results of an associative function, which need not commute.
template <class F>
Tensor associative_scan(const Operand& x, int axis, F&& combine, const ScanOptions& options = {}) {
  return detail::scan(std::array{x.tensor()}, axis, detail::as_combine<1>(combine), options, x.location())[0];
}

/// Scans several blocks together, with a function as for `reduce`.
template <std::size_t N, class F>
auto associative_scan(const Tensor (&blocks)[N], int axis, F&& combine, const ScanOptions& options = {},
                      Location at = Location::current()) {
  return detail::as_tuple<N>(detail::scan(blocks, axis, detail::as_combine<N>(combine), options, at));
}

}  // namespace tegula::language
#pragma GCC visibility pop

// Reductions, scans and counting.
#pragma once

#include <tegula/tensor.h>

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#pragma GCC visibility push(default)
namespace tegula::language {

/// The axis of a reduction, counted from the end if negative. `tl::none` stands for all axes.
struct Axis {
  Axis(int axis) : index(axis) {}
  Axis(None) {}

  std::optional<int> index;
};

struct ReduceOptions {
  /// Leaves the reduced dimensions in the shape, with length 1.
  bool keep_dims = false;
};

struct SumOptions {
  bool keep_dims = false;
  /// The type to sum in. By default integers narrower than 32 bits are widened.
  std::optional<DType> dtype{};
};

struct ScanOptions {
  /// Scans from the last element to the first.
  bool reverse = false;
};

struct CumsumOptions {
  bool reverse = false;
  std::optional<DType> dtype{};
};

Tensor sum(const Operand& x, Axis axis = none, const SumOptions& options = {});
/// These ignore a NaN, and widen anything narrower than 32 bits.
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

Tensor cumprod(const Operand& x, int axis = 0, const ScanOptions& options = {});
Tensor cumsum(const Operand& x, int axis = 0, const CumsumOptions& options = {});
Tensor softmax(const Operand& x, int axis = 0);

/// The int32 counts of the values 0 to `num_bins - 1` in a block of integers. Other values are not counted.
Tensor histogram(const Operand& x, std::int64_t num_bins, const Operand& mask = none);

namespace detail {

using Combine = std::function<std::vector<Tensor>(std::span<const Tensor>)>;

std::vector<Tensor> reduce(std::span<const Tensor> blocks, Axis axis, const Combine& combine,
                           const ReduceOptions& options, Location at);
std::vector<Tensor> scan(std::span<const Tensor> blocks, int axis, const Combine& combine, const ScanOptions& options,
                         Location at);

template <std::size_t N>
auto as_tuple(std::span<const Tensor> tensors) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) { return std::tuple{tensors[I]...}; }
  (std::make_index_sequence<N>());
}

/// Adapts a function of 2N Tensors that gives one Tensor or a tuple of them.
template <std::size_t N, class F>
Combine as_combine(F& function) {
  return [&function](std::span<const Tensor> arguments) {
    auto result = std::apply(function, as_tuple<2 * N>(arguments));
    if constexpr (std::convertible_to<decltype(result), Tensor>) {
      return std::vector<Tensor>(1, result);
    } else {
      return std::apply([](const auto&... items) { return std::vector<Tensor>{Tensor(items)...}; }, result);
    }
  };
}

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

template <std::size_t N, class F>
auto associative_scan(const Tensor (&blocks)[N], int axis, F&& combine, const ScanOptions& options = {},
                      Location at = Location::current()) {
  return detail::as_tuple<N>(detail::scan(blocks, axis, detail::as_combine<N>(combine), options, at));
}

}  // namespace tegula::language
#pragma GCC visibility pop

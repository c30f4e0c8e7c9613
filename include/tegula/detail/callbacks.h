// Turns a user's function of scalars into one that the library can call. Not for users.
#pragma once

#include <tegula/tensor.h>

#include <concepts>
#include <cstddef>
#include <functional>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#pragma GCC visibility push(default)
namespace tegula::language::detail {

using Combine = std::function<std::vector<Tensor>(std::span<const Tensor>)>;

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

/// Adapts a function of N Tensors, which may also give nothing.
template <std::size_t N, class F>
Combine as_mapped(F& function) {
  return [&function](std::span<const Tensor> scalars) {
    auto given = [&] { return std::apply(function, as_tuple<N>(scalars)); };
    if constexpr (std::is_void_v<decltype(given())>) {
      given();
      return std::vector<Tensor>();
    } else {
      return as_combine<0>(given)({});
    }
  };
}

}  // namespace tegula::language::detail
#pragma GCC visibility pop

// Functions of the user's own that run on each element.
#pragma once

#include <tegula/detail/callbacks.h>
#include <tegula/tensor.h>

#include <concepts>
#include <cstddef>
#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#pragma GCC visibility push(default)
namespace tegula::language {

/// Runs PTX on `pack` elements of each argument at a time, and gives a block of each dtype. In the text `$0`, `$1` and
/// so on are the results' registers and then the arguments'. Elements of fewer than 32 bits share registers.
/// Only a GPU can run it.
std::vector<Tensor> inline_asm_elementwise(std::string_view ptx, std::string_view constraints,
                                           const std::vector<Tensor>& arguments, const std::vector<DType>& dtypes,
                                           bool is_pure, int pack, Location at = Location::current());
/// The same with one result.
inline Tensor inline_asm_elementwise(std::string_view ptx, std::string_view constraints,
                                     const std::vector<Tensor>& arguments, DType dtype, bool is_pure, int pack,
                                     Location at = Location::current()) {
  return inline_asm_elementwise(ptx, constraints, arguments, std::vector{dtype}, is_pure, pack, at)[0];
}

namespace detail {
/// The function takes `pack` scalars of each block in turn, and gives `pack` scalars for each result in turn.
std::vector<Tensor> map(std::span<const Tensor> blocks, const Combine& function, int pack, Location at);
}  // namespace detail

/// Runs a function of scalars on each element of the blocks. It may branch, loop, load, store and use atomics: each
/// element goes its own way, in no order with the others. It takes `PACK` neighbours of each block in turn, and gives
/// nothing, a Tensor, or a tuple with `PACK` for each result. One result comes back as a Tensor, and several as a
/// tuple.
template <std::size_t PACK = 1, class F, std::same_as<Tensor>... Rest>
auto map_elementwise(F&& function, const Operand& first, const Rest&... rest) {
  constexpr std::size_t scalars = PACK * (1 + sizeof...(Rest));
  const Tensor blocks[] = {first.tensor(), rest...};
  const std::vector<Tensor> results = detail::map(blocks, detail::as_mapped<scalars>(function), PACK, first.location());
  using Given = decltype(std::apply(function, detail::as_tuple<scalars>({})));
  if constexpr (std::is_void_v<Given>) {
    return;
  } else if constexpr (std::convertible_to<Given, Tensor>) {
    return results[0];
  } else if constexpr (std::tuple_size_v<Given> == PACK) {
    return results[0];
  } else {
    return detail::as_tuple<std::tuple_size_v<Given> / PACK>(results);
  }
}

}  // namespace tegula::language
#pragma GCC visibility pop

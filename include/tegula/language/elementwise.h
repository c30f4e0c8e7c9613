// Functions of the user's own that run on each element.
#pragma once

#include <tegula/language/reductions.h>
#include <tegula/tensor.h>

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace tegula::language {

/// Runs PTX on `pack` elements of each argument at a time, and gives a block of each dtype. In the text `$0`, `$1` and
/// so on are the results' registers and then the arguments'. Elements of fewer than 32 bits share registers.
/// Only a GPU can run it.
std::vector<Tensor> inline_asm_elementwise(std::string_view ptx, std::string_view constraints,
                                           const std::vector<Tensor>& arguments, const std::vector<DType>& dtypes,
                                           bool is_pure, int pack, Location at = Location::current());
inline Tensor inline_asm_elementwise(std::string_view ptx, std::string_view constraints,
                                     const std::vector<Tensor>& arguments, DType dtype, bool is_pure, int pack,
                                     Location at = Location::current()) {
  return inline_asm_elementwise(ptx, constraints, arguments, std::vector{dtype}, is_pure, pack, at)[0];
}

namespace detail {
/// The function takes `pack` scalars of each block in turn, and gives `pack` scalars for each result in turn.
std::vector<Tensor> map(std::span<const Tensor> blocks, const Combine& function, int pack, Location at);
}  // namespace detail

}  // namespace tegula::language

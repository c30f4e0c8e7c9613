// CUDA's math library, under the names of Triton's `tl.extra.libdevice`.
#pragma once

#include <tegula/tensor.h>

#include <span>
#include <string_view>

namespace tegula::language::libdevice {

/// Calls a function by its name.
Tensor call(std::string_view name, std::span<const Operand> operands, Location at = Location::current());

}  // namespace tegula::language::libdevice

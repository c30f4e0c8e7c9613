// libdevice's functions by name, for the reader of Triton source.
#pragma once

#include <tegula/tensor.h>

#include <span>
#include <string_view>

namespace tegula::language::libdevice {

Tensor call(std::string_view name, std::span<const Operand> operands, Location at = Location::current());
bool has(std::string_view name);

}  // namespace tegula::language::libdevice

// Between cells and the host's numbers of 32 and 64 bits.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "dsl/ir/cell.h"

namespace tegula::cpu {

template <class T>
T as(ir::Cell cell) {
  return std::bit_cast<T>(static_cast<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>(cell));
}

ir::Cell as_cell(std::integral auto value) { return static_cast<ir::Cell>(value); }
inline ir::Cell as_cell(float value) { return std::bit_cast<std::uint32_t>(value); }
inline ir::Cell as_cell(double value) { return std::bit_cast<ir::Cell>(value); }

}  // namespace tegula::cpu

// One element of any type in 64 bits: how the IR holds constants and the interpreter holds everything.
#pragma once

#include <tegula/const.h>
#include <tegula/dtype.h>

#include <cstdint>

namespace tegula::ir {

/// An integer extended by its own sign, a float's bits, or an address.
using Cell = std::uint64_t;

enum class Rounding : std::uint8_t { nearest_even, toward_zero };

/// Whether it is fp16, bf16 or an fp8.
constexpr bool is_narrow_float(DType dtype) { return dtype.is_floating() && dtype.itemsize() < 4; }

constexpr DType integer_type(int bits, bool is_signed) {
  return {is_signed ? detail::NumberKind::signed_integer : detail::NumberKind::unsigned_integer, bits};
}

/// The bits of an fp32 that tf32 keeps.
inline constexpr Cell tf32_bits = 0xffffe000;

/// Keeps the low bits that the type has room for, and extends them.
constexpr Cell wrap(Cell bits, DType dtype) {
  const int spare = 64 - dtype.primitive_bitwidth();
  return dtype.is_int_signed() ? static_cast<Cell>(static_cast<std::int64_t>(bits << spare) >> spare)
                               : bits << spare >> spare;
}

/// Between doubles and the cells of a floating type.
double to_real(Cell cell, DType dtype);
Cell from_real(double value, DType dtype, Rounding rounding = Rounding::nearest_even);

/// Converts as a cast does. A float that an integer type cannot hold gives an unspecified value.
Cell convert(Cell cell, DType from, DType to, Rounding rounding = Rounding::nearest_even);

/// A number as a cell of the given type.
Cell encode(const Const& number, DType dtype);
Const decode(Cell cell, DType dtype);

/// Whether the number is an integer that the integer type holds.
bool fits(const Const& number, DType dtype);

}  // namespace tegula::ir

#include "dsl/ir/cell.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tegula::ir {
namespace {

/// A float of 8 or 16 bits.
struct NarrowFormat {
  int fraction_bits;
  int least_exponent;
  Cell sign;
  Cell largest;  // the greatest finite magnitude
  bool has_infinity;
};

NarrowFormat format_of(DType dtype) {
  if (dtype == float16) return {10, -14, 0x8000, 0x7bff, true};
  if (dtype == bfloat16) return {7, -126, 0x8000, 0x7f7f, true};
  if (dtype == float8e5) return {2, -14, 0x80, 0x7b, true};
  return {3, -6, 0x80, 0x7e, false};
}

double widen(Cell cell, DType dtype) {
  const NarrowFormat format = format_of(dtype);
  const Cell magnitude = cell & (format.sign - 1);
  const int steps = std::max(static_cast<int>(magnitude >> format.fraction_bits) - 1, 0);
  const auto significand = static_cast<double>(magnitude - (static_cast<Cell>(steps) << format.fraction_bits));
  double value = std::ldexp(significand, format.least_exponent + steps - format.fraction_bits);
  if (magnitude > format.largest) value = format.has_infinity && magnitude == format.largest + 1 ? INFINITY : NAN;
  return cell & format.sign ? -value : value;
}

Cell narrow(double value, DType dtype, Rounding rounding) {
  const NarrowFormat format = format_of(dtype);
  if (std::isnan(value)) return format.sign - 1;
  const Cell sign = std::signbit(value) ? format.sign : 0;
  const Cell overflow = dtype.is_fp8() ? format.largest : format.largest + 1;
  if (std::isinf(value)) return sign | overflow;
  const bool nearest = rounding == Rounding::nearest_even;
  const int exponent = value == 0 ? format.least_exponent : std::max(std::ilogb(value), format.least_exponent);
  const double scaled = std::ldexp(std::abs(value), format.fraction_bits - exponent);
  // The significand's leading one adds to the exponent field, and so does a carry out of the rounding.
  const Cell bits = (static_cast<Cell>(exponent - format.least_exponent) << format.fraction_bits) +
                    static_cast<Cell>(nearest ? std::nearbyint(scaled) : scaled);
  return sign | std::min(bits, nearest ? overflow : format.largest);
}

template <class Integer>
Cell integer_to_real(Integer value, DType to) {
  // Through a double, a 64-bit integer would be rounded twice on its way to fp32.
  return from_real(to == float32 ? static_cast<float>(value) : static_cast<double>(value), to);
}

Cell real_to_integer(double value) {
  if (!(value >= -0x1p63 && value < 0x1p64)) return 0;
  return value < 0 ? static_cast<Cell>(static_cast<std::int64_t>(value)) : static_cast<Cell>(value);
}

}  // namespace

double to_real(Cell cell, DType dtype) {
  if (dtype == float64) return std::bit_cast<double>(cell);
  if (dtype == float32) return std::bit_cast<float>(static_cast<std::uint32_t>(cell));
  return widen(cell, dtype);
}

Cell from_real(double value, DType dtype, Rounding rounding) {
  if (dtype == float64) return std::bit_cast<Cell>(value);
  if (dtype != float32) return narrow(value, dtype, rounding);
  const auto nearest = static_cast<float>(value);
  const bool overshot = rounding == Rounding::toward_zero && std::abs(nearest) > std::abs(value);
  return std::bit_cast<std::uint32_t>(nearest) - (overshot ? 1 : 0);
}

Cell convert(Cell cell, DType from, DType to, Rounding rounding) {
  if (from.is_floating()) {
    const double value = to_real(cell, from);
    if (to.is_floating()) return from_real(value, to, rounding);
    return to.is_bool() ? value != 0 : wrap(real_to_integer(value), to);
  }
  if (!to.is_floating()) return to.is_bool() ? cell != 0 : wrap(cell, to);
  return from.is_int_signed() ? integer_to_real(static_cast<std::int64_t>(cell), to) : integer_to_real(cell, to);
}

Cell encode(const Const& number, DType dtype) {
  if (const auto* real = std::get_if<double>(&number.variant())) {
    return convert(std::bit_cast<Cell>(*real), float64, dtype);
  }
  if (const auto* large = std::get_if<std::uint64_t>(&number.variant())) return convert(*large, uint64, dtype);
  return convert(number.as<std::int64_t>(), int64, dtype);
}

Const decode(Cell cell, DType dtype) {
  if (dtype.is_floating()) return to_real(cell, dtype);
  if (dtype.is_bool()) return cell != 0;
  return dtype.is_int_signed() ? Const(static_cast<std::int64_t>(cell)) : Const(cell);
}

bool fits(const Const& number, DType dtype) {
  return !std::holds_alternative<double>(number.variant()) && decode(encode(number, dtype), dtype) == number;
}

}  // namespace tegula::ir

#include "tests/emulator/numbers.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "tests/emulator/failure.h"

namespace tegula::emulator {
namespace {

int sign_bit(FloatFormat format) { return 1 << (format.exponent_bits + format.fraction_bits); }
int least_exponent(FloatFormat format) { return 2 - (1 << (format.exponent_bits - 1)); }
int infinity(FloatFormat format) { return ((1 << format.exponent_bits) - 1) << format.fraction_bits; }

/// Attention converts every score, and `std::ldexp` is slow.
double power_of_two(int exponent) { return std::bit_cast<double>(static_cast<std::uint64_t>(1023 + exponent) << 52); }

Bits add_halves(Bits a, Bits b, FloatFormat format) {
  return narrow(widen(a, format) + widen(b, format), format, Rounding::nearest_even);
}

template <class Real, class Word>
Bits add_reals(Word a, Word b) {
  return std::bit_cast<Word>(std::bit_cast<Real>(a) + std::bit_cast<Real>(b));
}

}  // namespace

float widen(std::uint16_t code, FloatFormat format) {
  const int magnitude = code & ~sign_bit(format);
  const float sign = code & sign_bit(format) ? -1 : 1;
  if (magnitude > format.largest) return magnitude == infinity(format) ? sign * INFINITY : NAN;
  const int binade = std::max(magnitude >> format.fraction_bits, 1) - 1;
  const int steps = magnitude - (binade << format.fraction_bits);
  return sign * static_cast<float>(steps * power_of_two(least_exponent(format) + binade - format.fraction_bits));
}

std::uint16_t narrow(float value, FloatFormat format, Rounding rounding) {
  const int sign = std::signbit(value) ? sign_bit(format) : 0;
  const bool saturates = sign_bit(format) == 0x80;
  if (std::isnan(value)) return sign_bit(format) - 1;
  if (std::isinf(value)) return sign | (saturates ? format.largest : infinity(format));
  // Counts the value in steps of its binade's spacing. Rounding up to the next binade carries into the exponent.
  const int exponent = std::max((std::bit_cast<int>(value) >> 23 & 0xff) - 127, least_exponent(format));
  const double exact = std::abs(value) * power_of_two(format.fraction_bits - exponent);
  const bool nearest = rounding == Rounding::nearest_even;
  const int steps = static_cast<int>(nearest ? std::rint(exact) : exact);
  const int magnitude = ((exponent - least_exponent(format)) << format.fraction_bits) + steps;
  return sign | std::min(magnitude, nearest && !saturates ? infinity(format) : format.largest);
}

Bits atomic_result(std::string_view operation, int bytes, Bits old, Bits value, Bits expected) {
  const std::string_view width = bytes == 2 ? "16" : bytes == 4 ? "32" : "64";
  const std::string_view kind = operation.substr(0, operation.size() - width.size());
  const auto as_signed = [bytes](Bits bits) { return static_cast<std::int64_t>(bits << (64 - 8 * bytes)); };
  if (operation.ends_with(width) && bytes == 2) {
    if (kind == "add.noftz.f") return add_halves(old, value, f16_format);
    if (kind == "add.noftz.bf") return add_halves(old, value, bf16_format);
    if (kind == "cas.b") return old == expected ? value : old;
  } else if (operation.ends_with(width) && bytes > 2) {
    if (kind == "add.u") return old + value;
    if (kind == "add.f" && bytes == 4) return add_reals<float, std::uint32_t>(old, value);
    if (kind == "add.f") return add_reals<double, std::uint64_t>(old, value);
    if (kind == "min.s") return as_signed(value) < as_signed(old) ? value : old;
    if (kind == "max.s") return as_signed(value) > as_signed(old) ? value : old;
    if (kind == "min.u") return std::min(old, value);
    if (kind == "max.u") return std::max(old, value);
    if (kind == "and.b") return old & value;
    if (kind == "or.b") return old | value;
    if (kind == "xor.b") return old ^ value;
    if (kind == "exch.b") return value;
    if (kind == "cas.b") return old == expected ? value : old;
  }
  throw Failure(Code::illegal_instruction, "there is no atomic ", operation, " on ", bytes, " bytes");
}

}  // namespace tegula::emulator

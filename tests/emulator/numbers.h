// The arithmetic that the host lacks. It shares no code with the library, so that the two check each other.
#pragma once

#include <cstdint>
#include <string_view>

#include "tests/emulator/device/machine.h"

namespace tegula::emulator {

float widen(std::uint16_t code, FloatFormat format);
/// The formats of 8 bits saturate, even an infinity.
std::uint16_t narrow(float value, FloatFormat format, Rounding rounding);

/// What an atomic such as "min.s32" leaves in memory. Fails if PTX has no such operation on so many bytes.
Bits atomic_result(std::string_view operation, int bytes, Bits old, Bits value, Bits expected);

}  // namespace tegula::emulator

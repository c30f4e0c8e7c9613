// What makes CUDA C a host program: its keywords, the way in, and the way out on undefined behaviour.
#pragma once

#include "machine.h"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#define __global__
#define __grid_constant__
#define __launch_bounds__(...)
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using i32 = int;
using i64 = long long;
using f16 = unsigned short;
using bf16 = unsigned short;
using e4m3 = unsigned char;
using e5m2 = unsigned char;

namespace tl {

using namespace tegula::emulator;

static const Machine* machine;

/// As a default argument, the caller's line.
inline Site here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) { return {file, line}; }

template <class To, class From>
To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  return __builtin_bit_cast(To, from);
}

template <class T>
Bits to_bits(T value) {
  Bits bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T));
  return bits;
}

template <class T>
T from_bits(Bits bits) {
  T value;
  __builtin_memcpy(&value, &bits, sizeof(T));
  return value;
}

/// Calls a function. Braces around a constructor's arguments evaluate them from left to right.
struct Call {
  template <class... P>
  explicit Call(void (*function)(P...), P... arguments) {
    function(arguments...);
  }
};

template <class... P>
void run_thread(void (*kernel)(P...), const Machine* emulator, void** parameters) {
  machine = emulator;
  Call{kernel, *static_cast<P*>(*parameters++)...};
}

// NVRTC assumes that none of these happens. Each check of -fsanitize calls its handler with the line at fault.
#define TL_UNDEFINED(check, what)                           \
  void check(const Site* at) asm("__ubsan_handle_" #check); \
  void check(const Site* at) { machine->undefined_behavior(what, *at); }

TL_UNDEFINED(add_overflow, "a signed addition overflows")
TL_UNDEFINED(sub_overflow, "a signed subtraction overflows")
TL_UNDEFINED(mul_overflow, "a signed multiplication overflows")
TL_UNDEFINED(negate_overflow, "a signed negation overflows")
TL_UNDEFINED(divrem_overflow, "a division overflows or is by zero")
TL_UNDEFINED(shift_out_of_bounds, "a shift is too wide")
TL_UNDEFINED(float_cast_overflow, "a float is out of its integer's range")

}  // namespace tl

#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace tegula::emulator {

/// The driver's own numbers.
enum class Code {
  invalid_value = 1,
  out_of_memory = 2,
  not_initialized = 3,
  invalid_device = 101,
  invalid_image = 200,
  invalid_context = 201,
  no_binary_for_gpu = 209,
  invalid_handle = 400,
  not_found = 500,
  illegal_address = 700,
  assertion = 710,
  illegal_instruction = 715,
  misaligned_address = 716,
  launch_failed = 719,
  capture_unsupported = 900,
  capture_implicit = 906,
};

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

/// Ends a call to the driver, which returns the code. `cuGetErrorString` then gives the text.
struct Failure : std::runtime_error {
  template <class... Parts>
  explicit Failure(Code why, const Parts&... parts) : std::runtime_error(concat(parts...)), code(why) {}

  Code code;
};

}  // namespace tegula::emulator

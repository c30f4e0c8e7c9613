// Printing and asserting.
#pragma once

#include <tegula/tensor.h>

#include <string_view>
#include <vector>

#pragma GCC visibility push(default)
namespace tegula::language {

/// The options of `device_print`.
struct PrintOptions {
  /// Prints each element's bits in hexadecimal.
  bool hex = false;
};

/// Prints a line on standard output for each element, with the program's place and the element's index.
void device_print(std::string_view prefix, const std::vector<Tensor>& values = {}, const PrintOptions& options = {},
                  Location at = Location::current());

/// In debug mode, stops the launch unless the condition holds wherever the mask does. Otherwise it does nothing.
void device_assert(const Operand& condition, std::string_view message = {}, const Operand& mask = none);

/// Prints a line on standard output while the kernel is traced.
void static_print(std::string_view text);

}  // namespace tegula::language
#pragma GCC visibility pop

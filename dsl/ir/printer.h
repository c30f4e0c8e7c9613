#pragma once

#include <string>

#include "dsl/ir/ir.h"

namespace tegula::ir {

/// The function as text, one operation a line:
///
///     kernel twice(%x: *fp32) {
///       %0: int32[4] = arange [0]
///       %1: *fp32[4] = broadcast %x
///       ...
std::string to_string(const Function& function);

/// Any text in quotes, with C's escapes.
std::string string_literal(std::string_view text);

}  // namespace tegula::ir

#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "tests/emulator/products.h"
#include "tests/emulator/shared_memory.h"

namespace tegula::emulator {

/// Gives an operand's rows or columns from `first_line` on. `read` gives the 16 bytes at an offset in shared memory.
void read_operand(Bits descriptor, bool is_transposed, int first_line, std::span<Line> lines,
                  const std::function<const unsigned char*(std::int64_t)>& read);

}  // namespace tegula::emulator

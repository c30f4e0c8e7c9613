#pragma once

#include <cstdint>
#include <span>

#include "tests/emulator/in_flight.h"
#include "tests/emulator/products.h"
#include "tests/emulator/shared_memory.h"

namespace tegula::emulator {

/// Starts a wgmma's reads of an operand in shared memory, and gives its rows or columns from `first_line` on.
void read_operand(Bits descriptor, bool is_transposed, int first_line, std::span<Line> lines, SharedMemory& memory,
                  InFlight<std::int64_t>& reads);

}  // namespace tegula::emulator

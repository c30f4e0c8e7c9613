// The tensor memory accelerator's view of global memory, as the driver's documentation gives it.
#pragma once

#include <cstdint>
#include <functional>

#include "tests/emulator/device/machine.h"

namespace tegula::emulator {

/// Calls `visit(offset, address)` for each 16 bytes of a box whose tile is at this offset in shared memory. The address
/// is null where the box is outside its map.
void for_each_chunk(const Box& box, std::int64_t tile, const std::function<void(std::int64_t, void*)>& visit);

}  // namespace tegula::emulator

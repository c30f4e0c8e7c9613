#pragma once

#include "tests/emulator/device/machine.h"

namespace tegula::emulator {

extern const TensorCores tensor_cores;

/// Fails if the running thread, which is about to exit, has left a copy or a wgmma in flight.
void check_nothing_in_flight();

}  // namespace tegula::emulator

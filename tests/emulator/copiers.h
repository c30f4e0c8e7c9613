#pragma once

#include "tests/emulator/device/machine.h"

namespace tegula::emulator {

extern const Copiers copiers;

}  // namespace tegula::emulator

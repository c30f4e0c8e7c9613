#pragma once

#include <cstdint>

#include "tests/emulator/control.h"
#include "tests/emulator/device/machine.h"
#include "tests/emulator/global_memory.h"

namespace tegula::emulator {

struct Launch {
  const CompiledKernel& kernel;
  const LaunchRecord& shape;
  void** parameters;
  const GlobalMemory& memory;
  Counters& counters;
  unsigned seed;
};

/// Runs the whole grid and gives the steps that it took. Only one launch may run at a time.
std::int64_t run(const Launch& requested);

}  // namespace tegula::emulator

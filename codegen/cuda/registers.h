// ptxas saves registers so that more programs fit on a multiprocessor, and delays loads and repeats arithmetic to do
// so. That mostly pays. Launch bounds that ask for only one program turn it off.
#pragma once

#include "codegen/compile.h"

namespace tegula::codegen {

/// False if shared memory keeps the programs few anyway, or if a loop loads ahead into registers.
bool should_save_registers(const Lowered& lowered);

}  // namespace tegula::codegen

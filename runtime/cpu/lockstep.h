#pragma once

#include "runtime/cpu/frame.h"

namespace tegula::cpu {

/// Runs a function of scalars on `count` sets of arguments at once. Its branches and loops run under a mask.
void run_in_lockstep(Frame& frame, const ir::Region& body, int count);

}  // namespace tegula::cpu

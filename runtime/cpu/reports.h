// What a kernel prints, and the checks that stop it.
#pragma once

#include "runtime/cpu/frame.h"

namespace tegula::cpu {

/// Runs a print or a stop for one element. A stop throws Error.
void report_element(Frame& frame, const ir::Op& op, int element);

}  // namespace tegula::cpu

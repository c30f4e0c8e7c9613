// Spells a lowered function as CUDA C: a row of registers is an array, and an operation on one is an unrolled loop. It
// decides only the launch bounds, the fences around a block's atomics, and whether a short loop is written out.
#pragma once

#include <string>

#include "codegen/compile.h"

namespace tegula::codegen {

/// A whole translation unit, which includes nothing.
std::string emit_cuda(const Lowered& lowered);

}  // namespace tegula::codegen

// Spells a lowered function as CUDA C. It decides nothing: a row of registers is an array, an operation on one is an
// unrolled loop, and a value that is used once, on the source line that made it, is written in place.
#pragma once

#include <string>

#include "codegen/compile.h"

namespace tegula::codegen {

/// A whole translation unit, which includes nothing.
std::string emit_cuda(const Lowered& lowered);

}  // namespace tegula::codegen

// Spells a lowered function as CUDA C. It decides nothing: a row of registers is an array, and an operation on one is
// an unrolled loop.
#pragma once

#include <string>

#include "codegen/compile.h"

namespace tegula::codegen {

/// A whole translation unit, which includes nothing.
std::string emit_cuda(const Lowered& lowered);

}  // namespace tegula::codegen

// CUDA's math library on the host. What is exact there is exact here, and the rest is good to a few ulp.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include "dsl/ir/cell.h"

namespace tegula::cpu {

/// Applies one of `ir::libdevice_overloads()` to `count` elements of each operand.
void call_libdevice(int overload, llvm::ArrayRef<const ir::Cell*> operands, ir::Cell* results, int count);

/// Applies the overload that CUDA knows by this name to one element of each, as the tests' emulator needs.
unsigned long long call_cuda_function(const char* name, const unsigned long long* operands);

}  // namespace tegula::cpu

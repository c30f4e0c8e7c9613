// The functions that the operation `libdevice` can call. Its number is an index into this table.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>
#include <tegula/dtype.h>

#include <string_view>

namespace tegula::ir {

struct Overload {
  std::string_view name;
  /// A function that NVRTC knows with no include. It takes and gives the C types that the dtypes suggest.
  std::string_view cuda;
  DType result;
  llvm::SmallVector<DType, 4> operands;
};

llvm::ArrayRef<Overload> libdevice_overloads();

}  // namespace tegula::ir

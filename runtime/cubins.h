// Where a traced function's cubin comes from if no bundle has it: the cache, else NVRTC.
#pragma once

#include "codegen/compile.h"
#include "dsl/support/format.h"
#include "runtime/store/archive.h"

namespace tegula {

/// What is needed is nowhere to be found and cannot be compiled. Loading a bundle may change that.
class Missing : public Unfit {
 public:
  using Unfit::Unfit;
};

/// What to look for: a StoredVariant with no code.
store::StoredVariant describe_variant(const ir::Function& function, const codegen::Options& options,
                                      std::string signature);

/// Gives `wanted` with its code, from the cache or NVRTC. Throws Unfit if the GPU could not run it, or Missing.
store::StoredVariant find_or_compile(const ir::Function& function, const codegen::Options& options,
                                     const store::StoredVariant& wanted);

}  // namespace tegula

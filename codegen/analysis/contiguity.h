// Finds each value's Pattern.
#pragma once

#include <vector>

#include "codegen/analysis/pattern.h"

namespace tegula::codegen {

/// By value.
using Patterns = std::vector<Pattern>;

struct Contiguity {
  /// True unless an index wraps, is negative or is clamped. Good for choosing between things that are all legal.
  Patterns likely;
  /// True of every run. Only this may decide what is legal.
  Patterns proven;
};

Contiguity find_contiguity(const ir::Function& function);

/// What is proven without the hints on blocks. Triton uses those only to widen accesses, so kernels give them for
/// indices that are clamped or wrap too. Nothing else may rely on them.
Patterns find_unhinted_patterns(const ir::Function& function);

}  // namespace tegula::codegen

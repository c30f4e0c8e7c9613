// Finds each value's Pattern.
#pragma once

#include <vector>

#include "codegen/analysis/pattern.h"

namespace tegula::codegen {

enum class Certainty : std::uint8_t {
  /// True of every run. Only this may decide what is legal.
  proven,
  /// True unless an index wraps, is negative or is clamped. Good for choosing between things that are all legal.
  likely,
};

/// By value.
using Patterns = std::vector<Pattern>;

Patterns find_patterns(const ir::Function& function, Certainty certainty);

}  // namespace tegula::codegen

// Whether a launch left the same memory as Triton's did.
//
// A float's error is |got - wanted| / (|wanted| + typical), where `typical` is the size of what the launch wrote to
// that array. So a sum that happens to be near zero is not held to more digits than its terms had.
#pragma once

#include <span>

#include "dsl/ir/ir.h"
#include "tools/formats/recording.h"

namespace tegula::tools {

struct Difference {
  double error = 0;
  double tolerance = 0;
  /// The element, and its two values.
  std::string where{};

  bool is_tolerable() const { return error <= tolerance; }
};

/// The tolerance of the coarsest type that the kernel rounds to and then goes on computing with, or 0.
double inner_tolerance(const ir::Function& kernel);

/// The difference that is largest for its tolerance. A float array's is its dtype's, or `least` if that is larger.
Difference compare(const Recording& recording, std::span<const Array> storages, double least);

}  // namespace tegula::tools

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

/// What a kernel's code says of how to compare its results.
struct Rules {
  /// The tolerance of the coarsest type that the kernel rounds to and then goes on computing with, or 0. A float
  /// array has this if its dtype's is smaller.
  double least_tolerance = 0;
  /// The dtypes that it stores, which tell what bytes mean if views of several dtypes share them.
  std::vector<DType> stored{};
};

Rules rules_of(const ir::Function& kernel);

/// The difference that is largest for its tolerance.
Difference compare(const Recording& recording, std::span<const Array> storages, const Rules& rules);

/// An argument whose storage Triton changed so little that leaving it alone would pass, as a small step of an
/// optimizer does. Null if there is none.
const Recording::Pointer* barely_changed(const Recording& recording, const Rules& rules);

}  // namespace tegula::tools

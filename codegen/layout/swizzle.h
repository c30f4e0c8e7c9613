#pragma once

#include "codegen/layout/layout.h"

namespace tegula::codegen {

/// Where a block's elements lie in shared memory on their way from one layout to another.
struct Staging {
  /// From an element's index to its place in the buffer.
  LinearMap places;
  /// The index bits that one load covers, and the first few of them, which one store covers.
  LinearMap load_vector;
  LinearMap store_vector;
};

/// Makes the accesses as wide as it can, and swizzles so that the lanes of one access meet in as few banks as it can.
Staging plan_staging(const Layout& from, const Layout& to, int itemsize);

}  // namespace tegula::codegen

// The host's side of RzLinear: a call's sizes, checked, and the narrowest arithmetic that is exact for them.
#pragma once

#include <tegula/argument.h>
#include <tegula/kernels.h>

#include <cstdint>
#include <vector>

#include "../checks.h"
#include "../configs.h"

namespace tegula::kernels {

struct RzLinearProblem {
  /// Throws Error unless the layer and the arrays suit one another. `y` may be grad_y.
  RzLinearProblem(const char* kernel, const RzLinear& layer, const View& x, const View& table, const NamedView& y);

  /// Refuses a bias, or a gradient of one, that is not N of the table's type.
  void require_bias(const char* kernel, const NamedView& bias) const;

  /// K or N, in a type that holds every offset within a tile.
  Argument length(std::int64_t value) const { return scalar(value, wide ? int64 : int32); }

  DType dtype;
  Precision precision;
  std::int64_t m = 1, k = 0, n = 0;
  /// Whether the hash or an offset needs 64 bits.
  bool wide = false;
  /// P, then R1 to R7 modulo P, then H - CK * CN, all unsigned.
  std::vector<Argument> hash;
};

}  // namespace tegula::kernels

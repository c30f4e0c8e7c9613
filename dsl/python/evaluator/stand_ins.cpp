#include "dsl/python/evaluator/stand_ins.h"

namespace tegula::python {

std::span<const StandIn> stand_ins() {
  static constexpr StandIn files[] = {
#include "stand_ins.inc"
  };
  return files;
}

}  // namespace tegula::python

#pragma once

#include <tegula/argument.h>

#include "dsl/ir/ir.h"

namespace tegula {

/// A launch with no more parameters than this keeps all its lists on the stack.
inline constexpr unsigned usual_parameters = 160;

/// The values of a traced function's parameters.
struct Parameters {
  ir::SmallVector<Argument, usual_parameters> arguments;
  ir::SmallVector<ir::Cell, usual_parameters> cells;
};

inline std::size_t bytes_of(const Argument& view) { return view.size() * view.dtype().element_ty().itemsize(); }

}  // namespace tegula

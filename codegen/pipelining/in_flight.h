// Lets a loop's wgmmas run on into the next iteration, so that the tensor cores do not wait for the loop.
#pragma once

#include <optional>

#include "dsl/ir/builder.h"

namespace tegula::codegen {

/// The result of leaving some in flight.
struct InFlight {
  /// Where in the body the previous iteration's are known to be done.
  std::size_t place;
  /// The wait that must follow the loop.
  ir::Op drain;
};

/// For a loop in which every wgmma only adds to a carried value. `rings` hold the tiles that change.
///
///     for (%s) { %d = dot %a, %b, %s; yield await %d }    =>    for (%s) { %d = dot %a, %b, %s; await [1]; yield %d }
std::optional<InFlight> leave_all_in_flight(ir::Builder& b, ir::Op& loop, const ir::Values& rings);

/// For a chain of dots, as in attention, whose last result is not needed until the first has been awaited again.
///
///     for (%s) { %p = await (dot ...); ...; yield await (dot %p, %v, f(%s)) }
///  => for (%s) { %p, %t = await (dot ...), %s; ...; yield dot %p, %v, f(%t) }
std::optional<InFlight> leave_last_in_flight(ir::Builder& b, ir::Op& loop, const ir::Values& rings);

}  // namespace tegula::codegen

// Starts a loop's loads iterations before they are needed: those that feed a dot, or all of them if the loop names its
// own number of stages. A load becomes a copy to shared memory if it can, and otherwise goes to registers, as do the
// indices that other loads need. pipelining/ has the parts.
//
//     for %i { %x = load at(%i); use %x }
//  => copy_tile at(0), at(1); for %i { await_copies; barrier; use read_tile; copy_tile at(%i + 2) if that exists }
#pragma once

#include "dsl/ir/ir.h"

namespace tegula::codegen {

struct Pipelining {
  /// For the loops that name no number.
  int stages;
  /// For all loops.
  int most_stages;
  bool has_async_copies;
  int threads;
};

/// Gives the most stages that it gave a loop in shared memory, or 1.
int pipeline_loops(ir::Function& function, const Pipelining& options);

}  // namespace tegula::codegen

// Gives the loads that feed a loop's wgmmas to warps of their own, the copiers, which run ahead of the rest. The
// workers then spend nothing on addresses, and no barrier keeps their warp groups in step, so one can compute while
// another has the tensor cores. Copiers use the tensor memory accelerator where they can. pipelining/ has the parts.
//
//     for %i { %x = load at(%i); use %x }
//  => copiers: for %i { await_signal free; load_box at(%i); signal full }
//     workers: fork; for %i { signal free; await_signal full; use read_tile }
#pragma once

#include "codegen/layout/tensor_map.h"
#include "codegen/pipelining/register_shares.h"
#include "dsl/ir/ir.h"

namespace tegula::codegen {

struct WarpRoles {
  int worker_warps;
  /// 4, or 8 for two warp groups that take turns. If there is no number, it is 4 where that surely pays.
  std::optional<int> copy_warps;
  /// For the loops that name no number, and the most for all.
  int stages, most_stages;
};

struct Copiers {
  /// For one warp group. After the kernel's parameters it takes the `fork`'s operands, and the warp's number among the
  /// copiers.
  ir::Function function;
  std::vector<TensorMap> maps;
  Crew workers, copiers;
  int stages;
};

/// Leaves the workers' part in the function. If it gives nothing, the function is of no further use.
std::optional<Copiers> specialize_warps(ir::Function& function, const WarpRoles& roles);

}  // namespace tegula::codegen

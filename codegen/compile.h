// The code generator's front door: from a traced function to CUDA C.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "codegen/layout/dot_plan.h"
#include "codegen/layout/tensor_map.h"
#include "codegen/passes/specialize.h"

namespace tegula::codegen {

inline constexpr int max_warps = 32;

struct Options {
  int warps = 4;
  /// By parameter.
  std::vector<Specialization> specializations{};
  /// See passes/slice_grid.h.
  bool sliced_grid = false;
  int stages = 3;
  /// 90 for sm_90.
  int architecture = 90;
  /// Dots use nothing faster, even if the architecture has it.
  DotMethod best_dot = DotMethod::wgmma;
  /// 0, 4 or 8, or nothing to leave it to the compiler. See passes/specialize_warps.h.
  std::optional<int> copy_warps{};
  /// If given, it is shown the function while that is still over blocks and has its layouts, at each attempt, and then
  /// the copiers' function if there is one.
  std::function<void(const ir::Function&, const Layouts&, bool of_copiers)> inspect{};
};

/// One thread's code, with what a launch must provide.
struct Lowered {
  ir::Function function;
  int threads;
  std::int64_t shared_bytes;
  /// It takes these as one more parameter, if there are any.
  std::vector<TensorMap> maps{};
  /// How many of the threads only copy, and how many programs must then fit on a multiprocessor.
  int copiers = 0, programs = 0;
};

/// Runs the passes. Loops get fewer stages than were asked for if shared memory has no room for more.
Lowered lower(const ir::Function& function, const Options& options);

/// The bytes that a program may have on an architecture, 90 for sm_90.
std::int64_t shared_memory_limit(int architecture);

/// Throws Unfit if the architecture has too little shared memory.
void check_fits(const Lowered& lowered, int architecture);

}  // namespace tegula::codegen

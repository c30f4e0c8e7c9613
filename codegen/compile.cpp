#include "codegen/compile.h"

#include "codegen/passes/allocate_shared.h"
#include "codegen/passes/assign_layouts.h"
#include "codegen/passes/carry_offsets.h"
#include "codegen/passes/count_trips.h"
#include "codegen/passes/drop_unused.h"
#include "codegen/passes/fold_dots.h"
#include "codegen/passes/inline_single_trips.h"
#include "codegen/passes/lower_to_threads.h"
#include "codegen/passes/mark_scratch.h"
#include "codegen/passes/mark_territories.h"
#include "codegen/passes/merge_fences.h"
#include "codegen/passes/pipeline_loops.h"
#include "codegen/passes/place_barriers.h"
#include "codegen/passes/simplify.h"
#include "codegen/passes/slice_grid.h"
#include "codegen/passes/split_on_signs.h"
#include "codegen/passes/stage_operands.h"
#include "codegen/passes/widen_atomics.h"
#include "dsl/ir/verifier.h"
#include "dsl/support/format.h"
#include "dsl/support/site.h"

namespace tegula::codegen {
namespace {

constexpr int max_stages = 16;

DotMethod best_dot(const Options& options) {
  const int architecture = options.architecture;
  return std::min(options.best_dot, architecture == 90   ? DotMethod::wgmma
                                    : architecture >= 80 ? DotMethod::mma
                                                         : DotMethod::fma);
}

/// `stages` comes in as the most that a loop may have, and goes out as the most that one has.
Lowered run_passes(ir::Function function, const Options& options, int& stages) {
  const int thread_bits = lane_bits + ir::log2(options.warps);
  const int threads = 1 << thread_bits;
  Layouts layouts;
  std::int64_t shared_bytes = 0;
  const auto run = [&](std::string_view name, const auto& pass) {
    pass();
    ir::verify(function, name);
  };

  // Over blocks.
  run("specialize", [&] { specialize(function, options.specializations); });
  if (options.sliced_grid) run("slice_grid", [&] { slice_grid(function); });
  run("simplify", [&] { simplify(function); });
  run("count_trips", [&] { count_trips(function); });
  run("simplify", [&] { simplify(function); });
  run("inline_single_trips", [&] { inline_single_trips(function); });
  run("carry_offsets", [&] { carry_offsets(function); });
  run("simplify", [&] { simplify(function); });
  run("mark_scratch", [&] { mark_scratch(function); });
  run("split_on_signs", [&] { split_on_signs(function); });
  run("fold_dots", [&] { fold_dots(function, best_dot(options), options.architecture); });
  run("drop_unused", [&] { drop_unused(function); });
  run("stage_operands", [&] { stage_operands(function, best_dot(options), thread_bits); });
  run("drop_unused", [&] { drop_unused(function); });
  run("pipeline_loops", [&] {
    stages = pipeline_loops(function, {options.stages, stages, options.architecture >= 80, threads});
  });
  if (options.architecture >= 90) run("widen_atomics", [&] { widen_atomics(function); });
  run("assign_layouts", [&] { layouts = assign_layouts(function, thread_bits); });
  run("mark_territories", [&] { mark_territories(function, layouts); });
  if (options.inspect) options.inspect(function, layouts);
  // Over one thread's registers.
  run("lower_to_threads", [&] { lower_to_threads(function, layouts, thread_bits); });
  run("simplify", [&] { simplify(function); });
  run("allocate_shared", [&] { shared_bytes = allocate_shared(function); });
  run("place_barriers", [&] { place_barriers(function, threads); });
  run("merge_fences", [&] { merge_fences(function); });
  return {std::move(function), threads, shared_bytes};
}

}  // namespace

Lowered lower(const ir::Function& function, const Options& options) {
  for (int stages = max_stages;; --stages) {
    Lowered lowered = run_passes(function, options, stages);
    if (stages == 1 || lowered.shared_bytes <= shared_memory_limit(options.architecture)) return lowered;
  }
}

std::int64_t shared_memory_limit(int architecture) {
  if (architecture < 80) return 64 << 10;
  if (architecture == 80 || architecture == 87) return 163 << 10;
  return architecture >= 90 && architecture < 120 ? 227 << 10 : 99 << 10;
}

void check_fits(const Lowered& lowered, int architecture) {
  const std::int64_t limit = shared_memory_limit(architecture);
  if (lowered.shared_bytes <= limit) return;
  const bool has_scratch = ir::contains(lowered.function.body, [](const ir::Op& op) { return op.access.scratch; });
  throw Unfit(message_at(
      lowered.function.location,
      sformat("{} needs {} bytes of shared memory, and sm_{} has {}. Use smaller blocks{}", lowered.function.name,
              lowered.shared_bytes, architecture, limit, has_scratch ? " or less scratch memory" : "")));
}

}  // namespace tegula::codegen

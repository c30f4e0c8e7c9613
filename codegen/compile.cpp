#include "codegen/compile.h"

#include "codegen/check_limits.h"
#include "codegen/passes/allocate_shared.h"
#include "codegen/passes/assign_layouts.h"
#include "codegen/passes/carry_offsets.h"
#include "codegen/passes/count_trips.h"
#include "codegen/passes/drop_unused.h"
#include "codegen/passes/fold_dots.h"
#include "codegen/passes/hoist_divisions.h"
#include "codegen/passes/inline_single_trips.h"
#include "codegen/passes/join_copiers.h"
#include "codegen/passes/lower_to_threads.h"
#include "codegen/passes/mark_scratch.h"
#include "codegen/passes/mark_territories.h"
#include "codegen/passes/merge_fences.h"
#include "codegen/passes/pipeline_loops.h"
#include "codegen/passes/place_barriers.h"
#include "codegen/passes/reread_thread_ids.h"
#include "codegen/passes/simplify.h"
#include "codegen/passes/slice_grid.h"
#include "codegen/passes/split_on_signs.h"
#include "codegen/passes/stage_operands.h"
#include "codegen/passes/store_boxes.h"
#include "codegen/passes/widen_atomics.h"
#include "dsl/ir/verifier.h"
#include "dsl/support/format.h"
#include "dsl/support/site.h"

namespace tegula::codegen {

using ir::Function;

namespace {

constexpr int max_stages = 16;

DotMethod best_dot(const Options& options) {
  const int architecture = options.architecture;
  return std::min(options.best_dot, architecture == 90   ? DotMethod::wgmma
                                    : architecture >= 80 ? DotMethod::mma
                                                         : DotMethod::fma);
}

/// Runs passes on a function, and checks it after each.
struct Passes {
  Function& function;

  template <class Pass, class... A>
  void run(std::string_view name, const Pass& pass, const A&... arguments) const {
    pass(function, arguments...);
    ir::verify(function, name);
  }
};

Function prepare(Function function, const Options& options) {
  const Passes passes{function};
  passes.run("specialize", specialize, options.specializations);
  if (options.sliced_grid) passes.run("slice_grid", slice_grid);
  passes.run("simplify", simplify);
  passes.run("count_trips", count_trips);
  passes.run("simplify", simplify);
  passes.run("inline_single_trips", inline_single_trips);
  passes.run("carry_offsets", carry_offsets);
  passes.run("simplify", simplify);
  passes.run("mark_scratch", mark_scratch);
  passes.run("split_on_signs", split_on_signs);
  passes.run("fold_dots", fold_dots, best_dot(options), options.architecture);
  passes.run("drop_unused", drop_unused);
  return function;
}

/// From blocks to one thread's registers. Gives the bytes of shared memory.
std::int64_t distribute(Function& function, const Options& options, int thread_bits, bool of_copiers) {
  const Passes passes{function};
  Layouts layouts;
  std::int64_t shared_bytes = 0;
  if (options.architecture >= 90) passes.run("widen_atomics", widen_atomics);
  passes.run("assign_layouts", [&](Function& f) { layouts = assign_layouts(f, thread_bits); });
  passes.run("mark_territories", mark_territories, layouts);
  if (options.inspect) options.inspect(function, layouts, of_copiers);
  passes.run("lower_to_threads", lower_to_threads, layouts, thread_bits);
  passes.run("reread_thread_ids", reread_thread_ids);
  passes.run("drop_unused", drop_unused);
  passes.run("simplify", simplify);
  check_instructions(function);
  passes.run("hoist_divisions", hoist_divisions);
  passes.run("allocate_shared", [&](Function& f) { shared_bytes = allocate_shared(f); });
  passes.run("place_barriers", place_barriers, 1 << thread_bits);
  passes.run("merge_fences", merge_fences);
  return shared_bytes;
}

/// `stages` comes in as the most that a loop may have, and goes out as the most that one has. It gives nothing if
/// there are to be copiers and the function does not suit them.
std::optional<Lowered> run_passes(Function function, const Options& options, bool with_copiers, int& stages) {
  const int thread_bits = lane_bits + ir::log2(options.warps);
  const int threads = 1 << thread_bits;
  const Passes passes{function};
  passes.run("stage_operands", stage_operands, best_dot(options), thread_bits,
             with_copiers ? options.copy_warps.value_or(group_warps) : 0);
  passes.run("drop_unused", drop_unused);

  std::optional<Copiers> copiers;
  if (with_copiers) {
    const Function whole = function;
    copiers = specialize_warps(function, {options.warps, options.copy_warps, options.stages, stages});
    if (!copiers) return std::nullopt;
    for (Function* part : {&function, &copiers->function}) Passes{*part}.run("specialize_warps", simplify);
    passes.run("store_boxes", [&](Function& f) { store_boxes(f, whole, copiers->maps); });
  }
  passes.run("pipeline_loops", [&](Function& f) {
    stages = pipeline_loops(f, {options.stages, stages, options.architecture >= 80, threads});
  });
  const std::int64_t shared_bytes = distribute(function, options, thread_bits, false);
  if (!copiers) return Lowered{std::move(function), threads, shared_bytes};

  stages = std::max(stages, copiers->stages);
  distribute(copiers->function, options, warp_group_bits, true);
  const std::optional<RegisterShares> shares = share_registers(copiers->workers, copiers->copiers, shared_bytes);
  if (!shares || !suits_copiers(copiers->function)) return std::nullopt;
  passes.run("join_copiers", join_copiers, *copiers, *shares);
  passes.run("drop_unused", drop_unused);
  const int copying = copiers->copiers.threads;
  return Lowered{std::move(function), threads + copying, shared_bytes, copiers->maps, copying, shares->programs};
}

bool may_have_copiers(const Function& function, const Options& options) {
  const bool is_wanted = options.copy_warps ? options.copy_warps != 0 : options.warps == 2 * group_warps;
  // The host makes tensor maps from the arguments, which a slice's own parameters are not among.
  return is_wanted && options.warps < max_warps && !options.sliced_grid && best_dot(options) == DotMethod::wgmma &&
         ir::contains(function.body, [](const ir::Op& op) { return op.opcode == ir::Opcode::dot; });
}

}  // namespace

Lowered lower(const Function& function, const Options& options) {
  const Function prepared = prepare(function, options);
  check_block_sizes(prepared, options.warps << lane_bits);
  bool with_copiers = may_have_copiers(prepared, options);
  for (int most = max_stages;;) {
    int stages = most;
    std::optional<Lowered> lowered = run_passes(prepared, options, with_copiers, stages);
    if (lowered && (stages == 1 || lowered->shared_bytes <= shared_memory_limit(options.architecture))) {
      return std::move(*lowered);
    }
    most = lowered ? stages - 1 : max_stages;
    with_copiers = with_copiers && lowered;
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

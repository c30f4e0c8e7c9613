#include "runtime/tuning/tuner.h"

#include "runtime/cuda/context.h"
#include "runtime/events.h"
#include "runtime/keys.h"
#include "runtime/parallel.h"
#include "runtime/rehearsal.h"
#include "runtime/tuning/check.h"
#include "runtime/tuning/record.h"
#include "runtime/tuning/timing.h"

namespace tegula {
namespace {

/// The configs that differ once the caller's own values are put in.
Candidates list_candidates(const Launch& launch) {
  const Interface& kernel = launch.request.interface;
  Candidates candidates;
  for (std::size_t config = 0; config < kernel.configs.size(); ++config) {
    const Slots& slots = candidates.emplace_back(launch, config).binding().slots();
    const auto is_same = [&](const Candidate& other) {
      return llvm::all_of(kernel.tuned, [&](std::size_t slot) {
        return launch.request.slots[slot] || slots[slot]->value() == other.binding().slots()[slot]->value();
      });
    };
    if (llvm::count_if(candidates, is_same) > 1) candidates.pop_back();
  }
  return candidates;
}

[[noreturn]] void refuse_all(const Launch& launch, const Candidates& candidates) {
  const auto explain = [](const Candidate& candidate) {
    return sformat("\n  {{{}}}: {}", candidate.config(), candidate.unfit);
  };
  launch.request.interface.refuse("no config fits:{}", joined(candidates, explain, ""));
}

/// Compiles no more of them than it must.
const Candidate* first_that_fits(Candidates& candidates) {
  const auto found = llvm::find_if(candidates, std::mem_fn(&Candidate::prepare));
  return found == candidates.end() ? nullptr : &*found;
}

void prepare_all(Candidates& candidates) {
  for (const Candidate& candidate : candidates) candidate.trace();
  in_parallel(candidates.size(), [&](std::size_t i) { candidates[i].variant().compile(); });
  for (Candidate& candidate : candidates) candidate.prepare();
}

/// Runs the candidates against one another, and leaves the caller's data as it was. The CPU only checks them.
const Candidate* compete(const Launch& launch, Candidates& candidates) {
  const bool on_gpu = !launch.queue.device.is_cpu();
  std::optional<cuda::RelaxedCapture> relaxed;
  if (on_gpu) relaxed.emplace();
  const Snapshot snapshot(launch, candidates);
  const Candidate* winner = nullptr;
  try {
    if (launch.request.interface.definition.tuning.check) check_agreement(launch, candidates, snapshot);
    winner = on_gpu ? find_fastest(launch.queue, candidates, snapshot) : first_that_fits(candidates);
  } catch (...) {
    snapshot.finish();
    throw;
  }
  snapshot.finish();
  return winner;
}

const Candidate* tune(const Launch& launch, Candidates& candidates) {
  Activity tuning({Event::Kind::tuning, launch.request.interface.definition.name, describe_tuning_key(launch.request)},
                  Event::Kind::tuned);
  prepare_all(candidates);
  const bool is_contest = llvm::count_if(candidates, std::mem_fn(&Candidate::fits)) > 1;
  const Candidate* winner = is_contest ? compete(launch, candidates) : first_that_fits(candidates);
  tuning.set_trials(list_trials(candidates, winner));
  return winner;
}

}  // namespace

std::size_t Tuner::choose(const Launch& launch, Scope scope) {
  const Device device = launch.queue.device;
  Key key;
  key.append({static_cast<char>(device.index()), static_cast<char>(scope)});
  add_tuning_key(key, launch.request, Lengths::bucketed);
  if (scope == Scope::signature) add_variant_key(key, Binding(launch.request, 0), device);
  Choice& choice = choices_[key];
  if (choice.config != undecided) return choice.config;
  const std::lock_guard lock(choice.mutex);
  if (choice.config != undecided) return choice.config;

  Candidates candidates = list_candidates(launch);
  if (llvm::all_of(candidates, std::mem_fn(&Candidate::is_empty))) return 0;
  const TuningRecord record(launch, candidates, !device.is_cpu() && scope == Scope::key);
  // A stored result says nothing of this grid and these data.
  const bool checks = launch.request.interface.definition.tuning.check.has_value();
  if (const Candidate* recalled = checks ? nullptr : record.recall()) return choice.config = recalled->index();

  const bool tries_all = !device.is_cpu() || checks;
  if (Rehearsal* rehearsal = Rehearsal::active()) {
    for (std::size_t i = 0; tries_all && i < candidates.size(); ++i) rehearsal->add(candidates[i]);
    return 0;
  }
  // Nothing can be timed during a capture, so that choice is not kept.
  const bool capturing = !device.is_cpu() && cuda::is_capturing(launch.queue.stream);
  const Candidate* winner = tries_all && !capturing ? tune(launch, candidates) : first_that_fits(candidates);
  if (!winner) refuse_all(launch, candidates);
  if (capturing) return winner->index();
  record.keep(*winner);
  return choice.config = winner->index();
}

}  // namespace tegula

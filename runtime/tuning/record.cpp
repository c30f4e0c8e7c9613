#include "runtime/tuning/record.h"

#include "dsl/support/digest.h"
#include "runtime/cuda/nvrtc.h"
#include "runtime/events.h"
#include "runtime/keys.h"
#include "runtime/store/bundles.h"
#include "runtime/store/cache.h"

namespace tegula {
namespace {

/// The code of the first candidate in this order that can be traced.
template <class Range>
std::string first_code(const Range& candidates) {
  const auto traced = llvm::find_if(candidates, std::mem_fn(&Candidate::trace));
  if (traced == candidates.end()) return {};
  return traced->variant().description().identity + traced->variant().description().signature;
}

/// Tracing every config would slow each start, so the two at the ends stand for the kernel's code.
std::string identify(const Candidates& candidates) {
  const std::string configs = joined(
      candidates, [](const Candidate& each) { return describe_config(each.config()); }, "\n");
  return digest({first_code(candidates), first_code(llvm::reverse(candidates)), configs});
}

}  // namespace

std::vector<Trial> list_trials(const Candidates& candidates, const Candidate* winner) {
  std::vector<Trial> trials;
  for (const Candidate& each : candidates) {
    trials.push_back({to_string(each.config()), each.milliseconds, each.unfit, &each == winner});
  }
  return trials;
}

TuningRecord::TuningRecord(const Launch& launch, const Candidates& candidates, bool stored) : candidates_(candidates) {
  if (!stored || !(store::is_caching() || store::has_bundles())) return;
  const detail::Definition& definition = launch.request.interface.definition;
  const DeviceProperties& gpu = launch.queue.device.properties();
  description_ = {definition.name, identify(candidates), describe_tuning_key(launch.request), gpu.architecture,
                  gpu.name};
}

std::string TuningRecord::cache_key() const {
  const store::StoredTuning& tuning = *description_;
  return digest({tuning.identity, tuning.key, tuning.gpu, cuda::describe_compiler(tuning.architecture)});
}

const Candidate* TuningRecord::recall() const {
  if (!description_) return nullptr;
  const store::StoredTuning* found = store::find_bundled(*description_);
  const std::optional<store::Archive> entry =
      !found && cuda::has_nvrtc() ? store::find_cached(cache_key()) : std::nullopt;
  if (entry && !entry->tunings.empty()) found = &entry->tunings.front();
  if (!found || found->trials.size() != candidates_.size()) return nullptr;
  announce({Event::Kind::recalled, found->kernel, found->key, 0, found->trials});
  return &candidates_[llvm::find_if(found->trials, std::mem_fn(&Trial::won)) - found->trials.begin()];
}

void TuningRecord::keep(const Candidate& winner) const {
  const auto is_skewed = [](const Candidate& each) { return each.variant().depends_on_bundles(); };
  if (!description_ || llvm::any_of(candidates_, is_skewed)) return;
  store::Archive entry{.tunings = {*description_}};
  entry.tunings.front().trials = list_trials(candidates_, &winner);
  store::keep_cached(cache_key(), entry);
}

}  // namespace tegula

#include "runtime/tuning/timing.h"

#include <algorithm>
#include <mutex>

#include "runtime/tuning/stopwatch.h"

namespace tegula {

namespace {

constexpr float milliseconds_per_config = 10;
constexpr int least_runs = 3;
constexpr int most_runs = 15;

constexpr float least_milliseconds_for_finals = 1;
constexpr float milliseconds_per_stretch = 120;
constexpr float finalists_margin = 1.15F;
constexpr std::size_t most_finalists = 4;

struct Timer {
  const Snapshot& snapshot;
  Stopwatch stopwatch;

  float time(const Candidate& candidate) {
    snapshot.restore();
    return stopwatch.time([&] { snapshot.run(candidate); });
  }
};

/// One candidate's times.
struct Runs {
  Candidate* candidate;
  std::vector<float> times{};

  bool needs_more() const {
    const auto runs = static_cast<int>(times.size());
    return runs <= least_runs || (runs <= most_runs && times[0] * static_cast<float>(runs) < milliseconds_per_config);
  }

  /// The first run only warms up.
  float median() const {
    std::vector<float> sorted(times.begin() + 1, times.end());
    llvm::sort(sorted);
    return sorted[sorted.size() / 2];
  }
};

/// The candidates take turns, so that a GPU that slows as it heats up favours none. One that cannot launch drops out.
void run_trials(std::vector<Runs>& trials, Timer& timer) {
  while (llvm::any_of(trials, std::mem_fn(&Runs::needs_more))) {
    for (Runs& trial : trials) {
      if (!trial.needs_more()) continue;
      trial.candidate->attempt([&] { trial.times.push_back(timer.time(*trial.candidate)); });
    }
    llvm::erase_if(trials, [](const Runs& trial) { return !trial.candidate->fits(); });
  }
}

/// A long kernel runs at the GPU's limit of power, where a config that needs less of it gets a faster clock. Taking
/// turns hides that. So the best few each run for two stretches, of which the second halves count.
void run_finals(std::vector<Runs>& trials, Timer& timer) {
  std::ranges::sort(trials, {}, &Runs::median);
  const float best = trials.front().median();
  llvm::erase_if(trials, [&](const Runs& trial) { return trial.median() > best * finalists_margin; });
  if (trials.size() > most_finalists) trials.resize(most_finalists);
  if (trials.size() == 1 || best < least_milliseconds_for_finals || best > milliseconds_per_stretch) return;

  const int runs = static_cast<int>(milliseconds_per_stretch / best) + 1;
  for (Runs& trial : trials) trial.times.resize(1);
  for (int stretch = 0; stretch < 2; ++stretch, std::ranges::reverse(trials)) {
    for (Runs& trial : trials) {
      for (int run = 0; run < runs; ++run) {
        const float time = timer.time(*trial.candidate);
        if (2 * run >= runs) trial.times.push_back(time);
      }
    }
  }
}

void note_medians(const std::vector<Runs>& trials) {
  for (const Runs& trial : trials) trial.candidate->milliseconds = trial.median();
}

}  // namespace

const Candidate* find_fastest(const Queue& queue, Candidates& candidates, const Snapshot& snapshot) {
  Timer timer{snapshot, Stopwatch(queue)};
  // Two tunings on one GPU would spoil each other's times. Whatever the stream waits for, it does not hold up others.
  static auto* const turns = new Memo<std::mutex>;
  queue.wait();
  const std::lock_guard turn((*turns)[to_string(queue.device)]);

  std::vector<Runs> trials;
  for (Candidate& candidate : candidates) {
    if (candidate.fits()) trials.push_back({&candidate});
  }
  run_trials(trials, timer);
  if (trials.empty()) return nullptr;
  note_medians(trials);
  run_finals(trials, timer);
  note_medians(trials);
  return std::ranges::min_element(trials, {}, &Runs::median)->candidate;
}

}  // namespace tegula

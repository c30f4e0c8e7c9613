#include "runtime/tuner.h"

#include <algorithm>
#include <exception>

#include "runtime/cuda/context.h"

namespace tegula {

using cuda::address_of;
using cuda::check;
using cuda::driver;

namespace {

constexpr float milliseconds_per_config = 10;
constexpr int least_runs = 3;
constexpr int most_runs = 15;

constexpr float least_milliseconds_for_finals = 1;
constexpr float milliseconds_per_stretch = 120;
constexpr float finalists_margin = 1.15F;
constexpr std::size_t most_finalists = 4;

/// Copies of everything that the candidates may write.
class Snapshot {
 public:
  Snapshot(const Interface& kernel, const std::vector<Candidate>& candidates, void* stream) : stream_(stream) {
    for (const Candidate& candidate : candidates) {
      if (candidate.variant) note_writes(kernel, candidate);
    }
    for (Saved& saved : saved_) {
      saved.copy = cuda::allocate(saved.bytes);
      check(driver().cuMemcpyAsync(address_of(saved.copy.get()), saved.address, saved.bytes, stream_),
            "saving an argument");
    }
  }

  void restore() const {
    for (const Saved& saved : saved_) {
      check(driver().cuMemcpyAsync(saved.address, address_of(saved.copy.get()), saved.bytes, stream_),
            "restoring an argument");
    }
  }

  /// Restores, and waits until the copies are no longer needed.
  void finish() const {
    restore();
    check(driver().cuStreamSynchronize(stream_), "tuning");
  }

 private:
  struct Saved {
    cuda::Address address;
    std::size_t bytes;
    std::shared_ptr<void> copy{};
  };

  void save(const Argument& view) {
    const cuda::Address address = address_of(view.data());
    const auto covers = [&](const Saved& saved) { return saved.address == address && saved.bytes >= bytes_of(view); };
    if (view.size() > 0 && llvm::none_of(saved_, covers)) saved_.push_back({address, bytes_of(view)});
  }

  void note_writes(const Interface& kernel, const Candidate& candidate) {
    const codegen::Effects& effects = candidate.variant->effects();
    const ir::ArrayRef<Argument> arguments = candidate.binding->parameters().arguments;
    if (effects.unknown.writes) {
      kernel.refuse(
          "cannot tune: it writes through a pointer made from an integer, which tuning could not undo. Derive "
          "the pointer from an argument, or give the tuned names values at the launch");
    }
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (!effects.parameters[i].writes) continue;
      if (arguments[i].device()) {
        save(arguments[i]);
        continue;
      }
      // A raw pointer that is only written ends as the winner leaves it. But it may be read under another name.
      bool is_read = effects.unknown.reads;
      for (std::size_t j = 0; j < arguments.size(); ++j) {
        const cuda::Address distance = address_of(arguments[i].data()) - address_of(arguments[j].data());
        if (!effects.parameters[j].reads) continue;
        if (arguments[j].device() && distance < bytes_of(arguments[j])) save(arguments[j]);
        is_read |= !arguments[j].device() && distance == 0;
      }
      if (!is_read) continue;
      kernel.refuse(
          "cannot tune: '{}' is a raw pointer to memory that may be both read and written, and without a length "
          "it cannot be restored between runs. Pass a View or an Array",
          candidate.variant->parameter_name(i));
    }
  }

  void* stream_;
  std::vector<Saved> saved_;
};

class Timer {
 public:
  Timer(const Snapshot& snapshot, Device device, void* stream)
      : snapshot_(snapshot), stream_(stream), flush_bytes_(2 * driver().gpus[device.index()].l2_bytes) {
    try {
      flush_ = cuda::allocate(flush_bytes_);
    } catch (const Error&) {
      flush_bytes_ = 0;  // on a full GPU, warm timings are better than none
    }
  }

  /// Filling the L2 cache also keeps the GPU busy while the launch is queued, so the host's share is not timed.
  float time(const Candidate& candidate) {
    const cuda::Driver& api = driver();
    snapshot_.restore();
    if (flush_bytes_ > 0) check(api.cuMemsetD8Async(address_of(flush_.get()), 0, flush_bytes_, stream_), "tuning");
    check(api.cuEventRecord(start_.get(), stream_), "tuning");
    candidate.variant->launch(candidate.grid, candidate.binding->parameters(), stream_);
    check(api.cuEventRecord(end_.get(), stream_), "tuning");
    check(api.cuEventSynchronize(end_.get()), "tuning");
    float milliseconds = 0;
    check(api.cuEventElapsedTime(&milliseconds, start_.get(), end_.get()), "tuning");
    return milliseconds;
  }

 private:
  const Snapshot& snapshot_;
  void* stream_;
  std::size_t flush_bytes_;
  std::shared_ptr<void> flush_;
  std::shared_ptr<void> start_ = cuda::create_event();
  std::shared_ptr<void> end_ = cuda::create_event();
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
      try {
        if (trial.needs_more()) trial.times.push_back(timer.time(*trial.candidate));
      } catch (const Unfit& reason) {
        trial.candidate->unfit = reason.what();
      }
    }
    llvm::erase_if(trials, [](const Runs& trial) { return !trial.candidate->unfit.empty(); });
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

}  // namespace

const Candidate* find_fastest(const Interface& kernel, std::vector<Candidate>& candidates, Device device,
                              void* stream) {
  const Snapshot snapshot(kernel, candidates, stream);
  Timer timer(snapshot, device, stream);
  std::vector<Runs> trials;
  for (Candidate& candidate : candidates) {
    if (candidate.variant) trials.push_back({&candidate});
  }
  try {
    run_trials(trials, timer);
    if (!trials.empty()) run_finals(trials, timer);
  } catch (const Error&) {
    snapshot.finish();
    throw;
  }
  snapshot.finish();
  return trials.empty() ? nullptr : std::ranges::min_element(trials, {}, &Runs::median)->candidate;
}

}  // namespace tegula

#include "runtime/dispatcher.h"

#include <atomic>
#include <future>
#include <thread>

#include "runtime/cuda/context.h"

namespace tegula::detail {
namespace {

bool is_empty(Grid grid) { return grid.x == 0 || grid.y == 0 || grid.z == 0; }

/// Calls `work(i)` for each i below `count`, on as many threads as there are cores.
template <class Work>
void in_parallel(std::size_t count, const Work& work) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (std::size_t i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min<std::size_t>(count, std::thread::hardware_concurrency())) {
    others.push_back(std::async(std::launch::async, drain));
  }
  drain();
  for (std::future<void>& other : others) other.get();
}

/// Runs a step, and notes why if it rules the candidate out.
template <class Step>
void attempt(Candidate& candidate, const Step& step) {
  try {
    if (candidate.unfit.empty()) step();
  } catch (const Unfit& reason) {
    candidate.unfit = reason.what();
  }
}

}  // namespace

const Config& Dispatcher::launch(GridFunction grid, std::span<const NamedArgument> arguments) {
  const Request request(interface_, arguments);
  const bool is_placed = request.device || request.stream;
  const std::optional<Device> device = is_placed ? request.device : Device::automatic();
  if (device == Device::cpu()) {
    if (request.stream) interface_.refuse("a stream is given, but the arrays are on the CPU");
    return launch_on({request, grid, *device});
  }
  // Raw pointers say nothing of their GPU, so they follow the stream or the thread's context unless one is configured.
  const bool follows = !device || (!is_placed && device->index() == 0);
  const cuda::ScopedContext context(follows ? std::nullopt : std::optional(device->index()), request.stream);
  return launch_on({request, grid, Device::cuda(context.device())});
}

const Config& Dispatcher::launch_on(const Launch& launch) {
  const std::size_t config = interface_.configs.size() == 1 ? 0 : choose_config(launch);
  const Binding binding(launch.request, config);
  const Grid grid = binding.grid(launch.grid);
  if (!is_empty(grid)) {
    const Variant* variant = find(variants_, Variant::key(binding, launch.device, grid));
    if (!variant) {
      const std::lock_guard lock(cold_mutex_);
      Candidate only{config, std::make_unique<Binding>(launch.request, config), grid};
      prepare(only, launch.device);
      if (!only.variant) throw Error(only.unfit);
      variant = only.variant;
    }
    variant->launch(grid, binding.parameters(), launch.request.stream);
  }
  return interface_.definition.tuning.configs[config];
}

std::size_t Dispatcher::choose_config(const Launch& launch) {
  Key key;
  key.push_back(static_cast<char>(launch.device.index()));
  Binding(launch.request, 0).add_tuning_key(key);
  if (const std::size_t* winner = find(winners_, key)) return *winner;
  const std::lock_guard lock(cold_mutex_);
  if (const std::size_t* winner = find(winners_, key)) return *winner;

  std::vector<Candidate> candidates = list_candidates(launch);
  if (llvm::all_of(candidates, [](const Candidate& candidate) { return is_empty(candidate.grid); })) return 0;
  const bool capturing = !launch.device.is_cpu() && cuda::is_capturing(launch.request.stream);
  const bool timed = !launch.device.is_cpu() && !capturing;
  const auto fits = [](const Candidate& candidate) { return candidate.variant != nullptr; };
  if (timed) prepare(candidates, launch.device);

  const Candidate* winner = nullptr;
  if (llvm::count_if(candidates, fits) > 1) {
    winner = find_fastest(interface_, candidates, launch.device, launch.request.stream);
  } else {
    for (Candidate& candidate : candidates) {
      if (!winner && !timed) prepare(candidate, launch.device);
      if (!winner && fits(candidate)) winner = &candidate;
    }
  }
  if (!winner) {
    const auto explain = [&](const Candidate& candidate) {
      return sformat("\n  {{{}}}: {}", interface_.definition.tuning.configs[candidate.config], candidate.unfit);
    };
    interface_.refuse("no config fits:{}", join(candidates, explain, ""));
  }
  // Nothing can be timed during a capture, so that choice is not kept.
  const std::lock_guard writing(maps_mutex_);
  if (!capturing) winners_[key] = winner->config;
  return winner->config;
}

std::vector<Candidate> Dispatcher::list_candidates(const Launch& launch) const {
  std::vector<Candidate> candidates;
  for (std::size_t config = 0; config < interface_.configs.size(); ++config) {
    auto binding = std::make_unique<Binding>(launch.request, config);
    const auto is_same = [&](const Candidate& other) {
      return llvm::all_of(interface_.tuned, [&](std::size_t slot) {
        const std::string& name = interface_.names[slot];
        return launch.request.slots[slot] ||
               binding->arguments()[name].value() == other.binding->arguments()[name].value();
      });
    };
    if (llvm::any_of(candidates, is_same)) continue;
    const Grid grid = binding->grid(launch.grid);
    candidates.push_back({config, std::move(binding), grid});
  }
  return candidates;
}

void Dispatcher::prepare(llvm::MutableArrayRef<Candidate> candidates, Device device) {
  // Tracing runs the user's code, so it stays on the caller's thread.
  std::vector<std::optional<Variant>> fresh(candidates.size());
  std::vector<Key> keys;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    Candidate& candidate = candidates[i];
    const Key key = Variant::key(*candidate.binding, device, candidate.grid);
    if (!find(variants_, key) && !llvm::is_contained(keys, key)) {
      attempt(candidate, [&] { fresh[i].emplace(interface_.definition, *candidate.binding, device, candidate.grid); });
    }
    keys.push_back(key);
  }
  in_parallel(candidates.size(), [&](std::size_t i) {
    if (fresh[i]) attempt(candidates[i], [&] { fresh[i]->compile(); });
  });
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (fresh[i] && candidates[i].unfit.empty()) {
      fresh[i]->load();
      const std::lock_guard writing(maps_mutex_);
      variants_.try_emplace(keys[i], std::move(*fresh[i]));
    }
    candidates[i].variant = find(variants_, keys[i]);
    candidates[i].unfit = candidates[llvm::find(keys, keys[i]) - keys.begin()].unfit;
  }
}

}  // namespace tegula::detail

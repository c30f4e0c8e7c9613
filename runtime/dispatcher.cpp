#include "runtime/dispatcher.h"

#include <atomic>
#include <cstring>
#include <future>

#include "runtime/cpu/threads.h"
#include "runtime/cuda/context.h"

namespace tegula::detail {
namespace {

/// Calls `work(i)` for each i below `count`, on as many threads as there are cores.
template <class Work>
void in_parallel(std::size_t count, const Work& work) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (std::size_t i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min<std::size_t>(count, cpu::thread_count())) {
    others.push_back(std::async(std::launch::async, drain));
  }
  drain();
  for (std::future<void>& other : others) other.get();
}

/// Runs a step, and notes the reason if that rules the config out.
template <class Step>
void attempt(std::string& unfit, const Step& step) {
  try {
    step();
  } catch (const Unfit& reason) {
    unfit = reason.what();
  }
}

}  // namespace

const Config& Dispatcher::launch(GridFunction grid, std::span<const NamedArgument> arguments) {
  const Request request(interface_, arguments);
  if (Dispatcher* narrowed = pruned(request)) return narrowed->launch(grid, arguments);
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

Dispatcher* Dispatcher::pruned(const Request& request) {
  const Tuning& tuning = interface_.definition.tuning;
  if (!tuning.prune || tuning.configs.size() == 1 || request.pins_all_tuned()) return nullptr;
  const Binding first(request, 0);
  Key key;
  first.add_tuning_key(key);
  if (Dispatcher* const* found = find(pruned_by_key_, key)) return *found;

  Definition narrowed = interface_.definition;
  narrowed.tuning = {tuning.prune(tuning.configs, first.arguments()), tuning.key};
  if (narrowed.tuning.configs.empty()) interface_.refuse("pruning leaves no config for these arguments");
  const auto spell = [](const Config& config) { return sformat("{}; {}", config, joined(config.zeroed)); };
  const std::string configs = joined(narrowed.tuning.configs, spell, "\n");
  const std::lock_guard writing(maps_mutex_);
  std::unique_ptr<Dispatcher>& dispatcher = pruned_by_configs_[configs];
  if (!dispatcher) dispatcher = std::make_unique<Dispatcher>(std::move(narrowed));
  return pruned_by_key_.try_emplace(key, dispatcher.get()).first->second;
}

const Config& Dispatcher::launch_on(const Launch& launch) {
  const bool is_tuned = interface_.configs.size() > 1;
  std::size_t config = is_tuned ? choose_config(launch, false) : 0;
  const std::string* unfit = try_launch(launch, config);
  // The winner may have been found under other values of constants that the tuning key leaves out.
  if (unfit && is_tuned) unfit = try_launch(launch, config = choose_config(launch, true));
  if (unfit) throw Error(*unfit);
  return interface_.definition.tuning.configs[config];
}

const std::string* Dispatcher::try_launch(const Launch& launch, std::size_t config) {
  const Binding binding(launch.request, config);
  const Grid grid = binding.grid(launch.grid);
  if (is_empty(grid)) {
    fill_with_zeros(launch, binding, config);
    return nullptr;
  }
  const Key key = Variant::key(binding, launch.device, grid);
  const Compiled* compiled = find(compiled_, key);
  if (!compiled) {
    const std::lock_guard lock(cold_mutex_);
    Candidate only{config, &binding, grid};
    prepare(only, launch.device);
    compiled = find(compiled_, key);
  }
  if (!compiled->variant) return &compiled->unfit;
  fill_with_zeros(launch, binding, config);
  compiled->variant->launch(grid, binding.parameters(), launch.request.stream);
  return nullptr;
}

void Dispatcher::fill_with_zeros(const Launch& launch, const Binding& binding, std::size_t config) const {
  for (const std::size_t slot : interface_.zeroed[config]) {
    const Argument& array = binding.arguments()[interface_.names[slot]];
    if (array.is_none()) continue;
    if (array.kind() != Argument::Kind::pointer || !array.device()) {
      interface_.refuse("'{}' is to be filled with zeros, so it must be a View or an Array", interface_.names[slot]);
    }
    const std::size_t bytes = bytes_of(array);
    if (bytes == 0) continue;
    if (launch.device.is_cpu()) {
      std::memset(array.data(), 0, bytes);
    } else {
      cuda::check(cuda::driver().cuMemsetD8Async(cuda::address_of(array.data()), 0, bytes, launch.request.stream),
                  "filling an argument with zeros");
    }
  }
}

std::size_t Dispatcher::choose_config(const Launch& launch, bool narrowly) {
  const Binding first(launch.request, 0);
  Key key;
  key.push_back(static_cast<char>(launch.device.index()));
  key.push_back(narrowly ? 1 : 0);
  first.add_tuning_key(key);
  if (narrowly) first.add_variant_key(key, !launch.device.is_cpu());
  if (const std::size_t* winner = find(winners_, key)) return *winner;
  const std::lock_guard lock(cold_mutex_);
  if (const std::size_t* winner = find(winners_, key)) return *winner;

  std::deque<Binding> bindings;
  std::vector<Candidate> candidates = list_candidates(launch, bindings);
  if (llvm::all_of(candidates, [](const Candidate& candidate) { return is_empty(candidate.grid); })) return 0;
  const bool capturing = !launch.device.is_cpu() && cuda::is_capturing(launch.request.stream);
  const bool timed = !launch.device.is_cpu() && !capturing;
  const auto fits = [](const Candidate& candidate) { return candidate.variant != nullptr; };
  if (timed) prepare(candidates, launch.device);
  const Candidate* winner = llvm::count_if(candidates, fits) > 1
                                ? find_fastest(interface_, candidates, launch.device, launch.request.stream)
                                : first_that_fits(candidates, launch.device);
  if (!winner) {
    const auto explain = [&](const Candidate& candidate) {
      return sformat("\n  {{{}}}: {}", interface_.definition.tuning.configs[candidate.config], candidate.unfit);
    };
    interface_.refuse("no config fits:{}", joined(candidates, explain, ""));
  }
  // Nothing can be timed during a capture, so that choice is not kept.
  const std::lock_guard writing(maps_mutex_);
  if (!capturing) winners_[key] = winner->config;
  return winner->config;
}

const Candidate* Dispatcher::first_that_fits(std::vector<Candidate>& candidates, Device device) {
  for (Candidate& candidate : candidates) {
    prepare(candidate, device);
    if (candidate.variant) return &candidate;
  }
  return nullptr;
}

std::vector<Candidate> Dispatcher::list_candidates(const Launch& launch, std::deque<Binding>& bindings) const {
  std::vector<Candidate> candidates;
  for (std::size_t config = 0; config < interface_.configs.size(); ++config) {
    const Binding* binding = &bindings.emplace_back(launch.request, config);

    const auto is_same = [&](const Candidate& other) {
      return llvm::all_of(interface_.tuned, [&](std::size_t slot) {
        const std::string& name = interface_.names[slot];
        return launch.request.slots[slot] ||
               binding->arguments()[name].value() == other.binding->arguments()[name].value();
      });
    };
    if (llvm::none_of(candidates, is_same)) candidates.push_back({config, binding, binding->grid(launch.grid)});
  }

  return candidates;
}

void Dispatcher::prepare(llvm::MutableArrayRef<Candidate> candidates, Device device) {
  const auto key_of = [&](const Candidate& candidate) {
    return Variant::key(*candidate.binding, device, candidate.grid);
  };
  // Tracing runs the user's code, so it stays on the caller's thread.
  llvm::StringMap<Compiled> fresh;
  std::vector<Compiled*> traced;
  for (const Candidate& candidate : candidates) {
    const Key key = key_of(candidate);
    if (find(compiled_, key) || fresh.count(key)) continue;
    Compiled& entry = fresh[key];
    attempt(entry.unfit, [&] { entry.variant.emplace(*candidate.binding, device, candidate.grid); });
    if (entry.variant) traced.push_back(&entry);
  }
  in_parallel(traced.size(), [&](std::size_t i) { attempt(traced[i]->unfit, [&] { traced[i]->variant->compile(); }); });
  for (Compiled* entry : traced) entry->unfit.empty() ? entry->variant->load() : entry->variant.reset();

  const std::lock_guard writing(maps_mutex_);
  for (auto& entry : fresh) compiled_.try_emplace(entry.getKey(), std::move(entry.getValue()));
  for (Candidate& candidate : candidates) {
    const Compiled& entry = compiled_.find(key_of(candidate))->second;
    candidate.variant = entry.variant ? &*entry.variant : nullptr;
    candidate.unfit = entry.unfit;
  }
}

}  // namespace tegula::detail

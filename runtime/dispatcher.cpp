#include "runtime/dispatcher.h"

#include "runtime/cuda/context.h"
#include "runtime/device.h"
#include "runtime/keys.h"
#include "runtime/rehearsal.h"

namespace tegula::detail {

const Config& Dispatcher::launch(GridFunction grid, std::span<const NamedArgument> arguments, Purpose purpose) {
  const Request request(interface_, arguments);
  if (Dispatcher* narrowed = pruned(request)) return narrowed->launch(grid, arguments, purpose);
  const bool is_placed = request.device || request.stream;
  const std::optional<Device> device = is_placed ? request.device : automatic_device(request.pointer);
  if (device == Device::cpu()) {
    if (request.stream) interface_.refuse("a stream is given, but the arrays are on the CPU");
    return launch_on({request, grid, {*device}, *variants_}, purpose);
  }
  // Raw pointers follow the stream or the thread's context, unless a GPU is configured.
  const bool follows = !device || (!is_placed && device->index() == 0);
  const cuda::ScopedContext context(
      follows ? cuda::locate_without_context(request.pointer, request.stream) : device->index(), request.stream);
  return launch_on({request, grid, {Device::cuda(context.device()), request.stream}, *variants_}, purpose);
}

const Config& Dispatcher::launch_on(const Launch& launch, Purpose purpose) {
  const bool is_tuned = interface_.configs.size() > 1;
  Rehearsal* const rehearsal = Rehearsal::active();
  if (rehearsal) rehearsal->keep(shared_from_this());
  std::optional<Candidate> chosen(std::in_place, launch, is_tuned ? tuner_.choose(launch, Tuner::Scope::key) : 0);
  if (rehearsal) {
    rehearsal->add(*chosen);
    return chosen->config();
  }
  const auto can_run = [&] { return chosen->is_empty() || chosen->prepare(); };
  // The winner may have been found under other values of constants that the tuning key leaves out.
  if (is_tuned && !can_run()) chosen.emplace(launch, tuner_.choose(launch, Tuner::Scope::signature));
  if (!can_run()) throw Error(chosen->unfit);
  if (purpose == Purpose::run) chosen->run();
  return chosen->config();
}

Dispatcher* Dispatcher::pruned(const Request& request) {
  const Tuning& tuning = interface_.definition.tuning;
  if (!tuning.prune || tuning.configs.size() == 1 || request.pins_all_tuned()) return nullptr;
  // What is pruned for one length may be wrong for the rest of its bucket.
  Key key;
  add_tuning_key(key, request, Lengths::exact);
  Pruned& entry = pruned_by_key_[key];
  if (entry.dispatcher) return entry.dispatcher;
  const std::lock_guard lock(entry.mutex);
  if (!entry.dispatcher)
    entry.dispatcher = &with_configs(tuning.prune(tuning.configs, Binding(request, 0).arguments()));
  return entry.dispatcher;
}

Dispatcher& Dispatcher::with_configs(std::vector<Config> configs) {
  if (configs.empty()) interface_.refuse("pruning leaves no config for these arguments");
  const std::lock_guard lock(children_mutex_);
  std::shared_ptr<Dispatcher>& child = children_[joined(configs, describe_config, "\n")];
  if (child) return *child;
  Definition narrowed = interface_.definition;
  narrowed.tuning.configs = std::move(configs);
  narrowed.tuning.prune = nullptr;
  child = std::make_shared<Dispatcher>(std::move(narrowed), variants_);
  return *child;
}

}  // namespace tegula::detail

#include "runtime/interface.h"

#include "runtime/environment.h"

namespace tegula {

using Kind = Argument::Kind;

namespace {

constexpr int default_warps = 4;
constexpr int default_stages = 3;

}  // namespace

Interface::Interface(detail::Definition defined) : definition(std::move(defined)) {
  for (const detail::Parameter& parameter : definition.parameters) names.push_back(parameter.name);
  for (const char* option : {"num_warps", "num_stages", "num_copy_warps"}) {
    if (!llvm::is_contained(names, option)) names.emplace_back(option);
  }
  warps = slot("num_warps", {});
  stages = slot("num_stages", {});
  copy_warps = slot("num_copy_warps", {});
  debug = definition.debug || is_switched_on("TEGULA_DEBUG");

  const auto resolve = [&](const Config& config, std::string_view role) {
    Settings settings;
    for (const auto& [name, value, dtype] : config.entries) {
      settings.emplace_back(slot(name, role), dtype ? scalar(value, *dtype) : Argument(value));
    }
    return settings;
  };
  if (definition.tuning.configs.empty()) definition.tuning.configs.emplace_back();
  for (const Config& config : definition.tuning.configs) {
    for (const auto& [set, value] : configs.emplace_back(resolve(config, "a config"))) {
      if (!llvm::is_contained(tuned, set)) tuned.push_back(set);
    }
    zeroed.emplace_back();
    for (const std::string& name : config.zeroed) zeroed.back().push_back(slot(name, "a config's `zeroed`"));
  }
  defaults = resolve(definition.defaults, "a default");
  defaults.emplace_back(warps, default_warps);
  defaults.emplace_back(stages, default_stages);
  defaults.emplace_back(copy_warps, Argument());
  for (const Heuristic& heuristic : definition.heuristics) heuristics.push_back(slot(heuristic.name, "a heuristic"));
  for (const std::string& name : definition.tuning.bucketed) bucketed.push_back(slot(name, "`bucketed`"));
  for (const std::string& name : definition.tuning.key) {
    if (!llvm::is_contained(definition.tuning.bucketed, name)) key.push_back(slot(name, "the tuning key"));
  }
  if (const double check = definition.tuning.check.value_or(0); !(check >= 0 && check < 1)) {
    refuse("the tuning's check is {}, but must be at least 0 and below 1", check);
  }
}

std::size_t Interface::slot(std::string_view name, std::string_view role) const {
  const auto found = llvm::find(names, name);
  if (found == names.end()) refuse("{} names '{}', but the parameters are {}", role, name, joined(names));
  return found - names.begin();
}

Request::Request(const Interface& kernel, std::span<const NamedArgument> arguments)
    : interface(kernel), slots(kernel.names.size()), debug(kernel.debug) {
  std::size_t position = 0;
  for (const auto& [name, value] : arguments) {
    if (!name.empty() && take_option(name, value)) continue;
    if (name.empty() && position == kernel.definition.parameters.size()) {
      kernel.refuse("too many arguments: it takes {}", position);
    }
    const std::size_t slot = name.empty() ? position++ : kernel.slot(name, "an argument");
    if (slots[slot]) kernel.refuse("'{}' is given twice", kernel.names[slot]);
    slots[slot] = &value;
    if (value.kind() != Kind::number) note_device(value, kernel.names[slot]);
  }
}

bool Request::take_option(std::string_view name, const Argument& value) {
  if ((name != "stream" && name != "device" && name != "debug") || llvm::is_contained(interface.names, name))
    return false;
  if (name == "debug") {
    if (value.kind() != Kind::number || !value.dtype().is_int()) interface.refuse("'debug' must be true or false");
    debug = detail::bits_of(value) != 0;
    return true;
  }
  if (!value.is_none() && value.kind() != (name == "stream" ? Kind::stream : Kind::device)) {
    interface.refuse("'{0}' must be a {0}", name);
  }
  if (value.kind() == Kind::stream) stream = value.data();
  note_device(value, name);
  return true;
}

bool Request::pins_all_tuned() const {
  const auto is_pinned = [&](std::size_t slot) { return slots[slot] != nullptr; };
  const auto is_settled = [&](std::size_t slot) { return is_pinned(slot) || interface.is_option(slot); };
  return llvm::any_of(interface.tuned, is_pinned) && llvm::all_of(interface.tuned, is_settled);
}

void Request::note_device(const Argument& argument, std::string_view name) {
  for (std::size_t i = 0; argument.kind() == Kind::tuple && i < argument.size(); ++i)
    note_device(argument.item(i), name);
  if (argument.kind() == Kind::pointer && !pointer) pointer = argument.data();
  if (!argument.device()) return;
  if (device && device != argument.device()) {
    interface.refuse("'{}' is on {}, but an earlier argument is on {}", name, *argument.device(), *device);
  }
  device = argument.device();
}

}  // namespace tegula

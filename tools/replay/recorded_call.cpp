#include "tools/replay/recorded_call.h"

#include <algorithm>
#include <filesystem>

#include "runtime/binding.h"
#include "runtime/machine.h"

namespace tegula::tools {
namespace {

namespace fs = std::filesystem;

/// A script, or a module in no package, is looked for by its file's name.
fs::path find_in_tree(const fs::path& tree, std::string module, const fs::path& recorded) {
  std::ranges::replace(module, '.', '/');
  const fs::path inside = recorded.filename() == "__init__.py" ? fs::path(module) : fs::path(module).parent_path();
  return tree / inside / recorded.filename();
}

}  // namespace

detail::Definition read_recorded_kernel(const Recording& recording, int architecture,
                                        const std::optional<std::string>& tree) {
  const python::ModuleText& main = recording.sources.at(Recording::main_source);
  python::Input input{main.path, main.text, {}, {}, machine_for(architecture), recording.sources};
  if (tree) {
    input.path = find_in_tree(*tree, recording.module, main.path);
    input.text.reset();
    input.search_path = {*tree};
  }
  detail::Definition definition = python::read_kernel(std::move(input), recording.kernel);
  definition.tuning = {};  // the recording has the config's values, and the arrays as its hook left them
  return definition;
}

RecordedCall::RecordedCall(const Recording& recording, Device device, std::span<const Array> storages)
    : recording_(recording), device_(device), storages_(storages) {
  for (const auto& [name, value] : recording.arguments) arguments_.push_back({name, bind(value)});
  const auto is_device = [](const NamedArgument& argument) { return argument.name == "device"; };
  if (std::ranges::none_of(arguments_, is_device)) arguments_.push_back({"device", device});
}

ir::Function RecordedCall::trace(const detail::Definition& kernel) const {
  const Interface interface(kernel);
  const Request request(interface, arguments_);
  return Binding(request, 0).trace();
}

Argument RecordedCall::bind(const Recording::Value& value) {
  if (const auto* constant = std::get_if<Const>(&value.held)) return *constant;
  if (const auto* pointer = std::get_if<Recording::Pointer>(&value.held)) return views_.emplace_back(view_of(*pointer));
  std::vector<Argument>& items = tuples_.emplace_back();
  for (const Recording::Value& item : std::get<std::vector<Recording::Value>>(value.held)) items.push_back(bind(item));
  return items;
}

/// Strides may lead anywhere in the storage, so the view reaches to its end.
View RecordedCall::view_of(const Recording::Pointer& pointer) const {
  constexpr std::uintptr_t nowhere = 256;
  const auto start = storages_.empty() ? nowhere : reinterpret_cast<std::uintptr_t>(storages_[pointer.storage].data());
  const std::int64_t elements =
      (recording_.storages[pointer.storage].size - pointer.offset) / pointer.element.itemsize();
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return {reinterpret_cast<void*>(start + pointer.offset), pointer.element, {elements}, device_};
}

}  // namespace tegula::tools

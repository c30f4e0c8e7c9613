#include "tools/commands/layer_files.h"

namespace tegula::tools {

LayerFiles::LayerFiles(const LayerOptions& options)
    : in_(options.in), out_(options.out), contents_(read_safetensors(in_)) {
  for (const auto& [name, text] : options.settings) contents_.metadata[name] = text;
  for (const auto& [name, tensor] : contents_.tensors) unused_.insert(name);
}

const HostTensor* LayerFiles::find(const std::string& name) {
  unused_.erase(name);
  const auto found = contents_.tensors.find(name);
  return found == contents_.tensors.end() ? nullptr : &found->second;
}

const HostTensor& LayerFiles::require(const std::string& name) {
  if (const HostTensor* tensor = find(name)) return *tensor;
  const std::string names = joined(contents_.tensors, [](const auto& entry) { return in_quotes(entry.first); });
  in_.refuse("has no tensor {} (it holds {})", in_quotes(name), names.empty() ? "none" : names);
}

void LayerFiles::finish(const Safetensors& results) {
  write_safetensors(out_, results);
  out_.commit();
  if (!unused_.empty()) tell(sformat("tensors that were not used: {}", joined(unused_, in_quotes)));
}

}  // namespace tegula::tools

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
  std::set<std::string> names;
  for (const auto& entry : contents_.tensors) names.insert(entry.first);
  in_.refuse("has no tensor {} (it holds {})", in_quotes(name), names.empty() ? "none" : list_names(names));
}

void LayerFiles::finish(const Safetensors& results) {
  write_safetensors(out_, results);
  out_.commit();
  if (!unused_.empty()) tell(sformat("tensors that were not used: {}", list_names(unused_)));
}

}  // namespace tegula::tools

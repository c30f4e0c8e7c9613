#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "tools/commands/commands.h"
#include "tools/commands/settings.h"
#include "tools/formats/safetensors.h"

namespace tegula::tools {

/// The two files of a command that runs a layer: named tensors and settings come from one, and results go to the other.
class LayerFiles {
 public:
  explicit LayerFiles(const LayerOptions& options);

  /// Null if the input has no such tensor.
  const HostTensor* find(const std::string& name);
  const HostTensor& require(const std::string& name);

  /// The flag's value, or else the metadata's.
  template <class T>
  std::optional<T> get(const Setting<T>& setting) const {
    const auto text = contents_.metadata.find(setting.name);
    if (text == contents_.metadata.end()) return std::nullopt;
    const std::optional<T> value = setting.parse(text->second);
    // A flag has been checked already.
    if (!value)
      in_.refuse("the {} in its metadata, {}, is not {}", setting.name, in_quotes(text->second), setting.form);
    return value;
  }

  const InputFile& input() const { return in_; }

  /// Writes the output, and notes the tensors that were never asked for, since a name may be misspelt.
  void finish(const Safetensors& results);

 private:
  InputFile in_;
  OutputFile out_;
  Safetensors contents_;
  std::set<std::string> unused_;
};

}  // namespace tegula::tools

// Safetensors: the length of a JSON header, the header, and the bytes of the tensors that it names, without gaps.
#pragma once

#include <map>
#include <set>
#include <string>

#include "tools/formats/host_tensor.h"
#include "tools/formats/input_file.h"
#include "tools/formats/output_file.h"

namespace tegula::tools {

struct Safetensors {
  std::map<std::string, HostTensor> tensors{};
  std::map<std::string, std::string> metadata{};
};

/// A name or a value from a file, escaped and shortened so that a message stays on one line.
std::string in_quotes(const std::string& text);
/// The first few in quotes, and how many more there are.
std::string list_names(const std::set<std::string>& names);

/// The format has no signature, so this looks for a likely length followed by the start of a JSON object.
bool is_safetensors(const InputFile& file);

Safetensors read_safetensors(InputFile& file);
/// Reads no further than the header.
std::map<std::string, std::string> read_metadata(InputFile& file);

/// Reads a file that must hold exactly one tensor.
HostTensor read_only_tensor(InputFile& file, const Preview& preview = {});

void write_safetensors(OutputFile& file, const Safetensors& contents);

}  // namespace tegula::tools

// What the fuzzers share. Each is one file that defines LLVMFuzzerTestOneInput, and one line in CMakeLists.txt.
// A reader may refuse its input with an Error, which the fuzzer catches. Any other exception is a finding.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace tegula::fuzz {

using Inputs = std::vector<std::string>;

/// An object of this type, at namespace scope, adds starting inputs that code makes.
struct MadeInputs {
  explicit MadeInputs(std::function<Inputs()> make);
};

/// Those, and the files that CMakeLists.txt names.
Inputs starting_inputs();

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

/// A path in a folder that is this process's own, and goes when it exits.
std::string scratch_path(const std::string& name);
/// Replaces the file of that name there, and gives its path.
std::string write_file(const std::string& name, std::string_view bytes);
std::string read_file(const std::filesystem::path& path);

}  // namespace tegula::fuzz

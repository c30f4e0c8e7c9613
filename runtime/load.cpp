#include <tegula/load.h>

#include "codegen/compile.h"
#include "dsl/python/reader.h"
#include "dsl/support/format.h"

namespace tegula {
namespace {

/// Without a GPU of the architecture to ask, the answers are an H100's.
python::Machine describe_machine(int asked) {
  DeviceProperties gpu = Device::automatic().properties();
  const int architecture = asked != 0 ? asked : gpu.architecture != 0 ? gpu.architecture : 90;
  if (gpu.architecture != architecture) {
    gpu = {architecture == 90 ? "NVIDIA H100" : sformat("NVIDIA sm_{}", architecture), 132, std::size_t{80} << 30};
  }
  return {gpu.name, architecture, gpu.processors, static_cast<std::int64_t>(gpu.memory_bytes),
          codegen::shared_memory_limit(architecture)};
}

Kernel read(std::string path, std::optional<std::string> text, std::string_view name, const LoadOptions& options) {
  const auto machine = [asked = options.arch] { return describe_machine(asked); };
  return Kernel(
      python::read_kernel({std::move(path), std::move(text), options.globals, options.search_path, machine}, name));
}

}  // namespace

Kernel load(const std::string& path, std::string_view name, const LoadOptions& options) {
  return read(path, std::nullopt, name, options);
}

Kernel load_source(std::string_view source, std::string_view name, const LoadOptions& options) {
  return read("<source>", std::string(source), name, options);
}

}  // namespace tegula

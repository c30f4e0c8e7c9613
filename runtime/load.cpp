#include <tegula/load.h>

#include "dsl/python/reader.h"
#include "runtime/machine.h"

namespace tegula {
namespace {

Kernel read(std::string path, std::optional<std::string> text, std::string_view name, const LoadOptions& options) {
  const auto machine = machine_for(options.architecture);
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

#include "runtime/machine.h"

#include <tegula/device.h>

#include "codegen/compile.h"
#include "dsl/support/format.h"

namespace tegula {
namespace {

python::Machine describe_machine(int asked) {
  DeviceProperties gpu = Device::automatic().properties();
  const int architecture = asked != 0 ? asked : gpu.architecture != 0 ? gpu.architecture : 90;
  if (gpu.architecture != architecture) {
    gpu = {architecture == 90 ? "NVIDIA H100" : sformat("NVIDIA sm_{}", architecture), 132, std::size_t{80} << 30};
  }
  return {gpu.name, architecture, gpu.processors, static_cast<std::int64_t>(gpu.memory_bytes),
          codegen::shared_memory_limit(architecture)};
}

}  // namespace

std::function<python::Machine()> machine_for(int architecture) {
  return [architecture] { return describe_machine(architecture); };
}

}  // namespace tegula

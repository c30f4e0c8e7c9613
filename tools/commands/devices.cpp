#include <tegula/device.h>
#include <tegula/kernel.h>

#include "dsl/support/format.h"
#include "tools/commands/commands.h"

namespace tegula::tools {
namespace {

std::string describe(Device device) {
  const DeviceProperties& properties = device.properties();
  const std::string processors =
      device.is_cpu() ? sformat("{} threads", properties.processors)
                      : sformat("sm_{}, {} multiprocessors", properties.architecture, properties.processors);
  const double gibibytes = static_cast<double>(properties.memory_bytes) / (1 << 30);
  return sformat("{:8}{}, {}, {:.1f} GiB\n", device, properties.name, processors, gibibytes);
}

TL_KERNEL(nothing) {}

/// NVRTC may be absent, or too old or too new for this GPU.
void try_compiling_for(Device gpu) {
  try {
    (void)nothing.emit({.as = Stage::cubin, .architecture = gpu.properties().architecture});
  } catch (const Error& reason) {
    print(sformat("{:8}runs only what a bundle holds: {}\n", "", reason.what()));
  }
}

}  // namespace

void devices() {
  const std::vector<Device> all = Device::all();
  for (const Device device : all) {
    print(describe(device));
    if (!device.is_cpu()) try_compiling_for(device);
  }
  if (!all.back().is_cpu()) return;
  try {
    Device::cuda(0);
  } catch (const Error& reason) {
    print(sformat("no GPU: {}\n", reason.what()));
  }
}

}  // namespace tegula::tools

#include <tegula/device.h>

#include "check.h"

using tegula::Device;
using tegula::Stream;

struct CUstream_st;

static_assert(Device::cpu().is_cpu() && Device::cpu().index() == -1 && Device::cpu() == Device::cpu());

int main() {
  // The test sets TEGULA_DEVICE=cpu and TEGULA_CPU_THREADS=2.
  const Device cpu = Device::automatic();
  CHECK(cpu == Device::parse("cpu") && cpu == Device::parse("auto") && cpu == Device::all().at(0));
  CHECK(to_string(cpu) == "cpu");
  REFUSED("tpu", Device::parse("tpu"));
  REFUSED("", Device::cuda(9999));
  if (Device::all().size() > 1) CHECK(Device::cuda() == Device::parse("cuda:0") && Device::cuda() != cpu);

  const tegula::DeviceProperties& properties = cpu.properties();
  CHECK(!properties.name.empty() && properties.memory_bytes > 0);
  CHECK(properties.processors == 2 && properties.architecture == 0);
  cpu.synchronize();

  const Stream own(cpu);
  own.synchronize();
  CHECK(own.handle() == nullptr && Stream().handle() == nullptr);
  auto* const handle = reinterpret_cast<CUstream_st*>(0x100);
  const Stream borrowed = handle, untyped = static_cast<void*>(handle);
  CHECK(borrowed.handle() == handle && untyped.handle() == handle);
}

#include "runtime/device.h"

#include <llvm/ADT/StringRef.h>
#include <unistd.h>

#include <atomic>

#include "dsl/support/format.h"
#include "runtime/cpu/threads.h"
#include "runtime/cuda/context.h"
#include "runtime/cuda/nvrtc.h"
#include "runtime/environment.h"
#include "runtime/store/bundles.h"

namespace tegula {
namespace {

/// A program that has forbidden compiling would rather hear of a missing bundle than run on the interpreter.
Device best_device(const void* memory) {
  static std::atomic<bool> is_usable = false;  // it stays so, which spares each launch the questions
  if (!is_usable && cuda::has_gpu() && (store::has_bundles() || !store::may_compile() || cuda::has_nvrtc()))
    is_usable = true;
  return is_usable || (cuda::has_gpu() && cuda::gpu_holding(memory)) ? Device::cuda(0) : Device::cpu();
}

}  // namespace

Device automatic_device(const void* memory) {
  const std::string_view name = environment("TEGULA_DEVICE");
  return name.empty() || name == "auto" ? best_device(memory) : Device::parse(name);
}

Device Device::cuda(int index) {
  const std::size_t count = cuda::driver().gpus.size();
  if (index < 0 || static_cast<std::size_t>(index) >= count) {
    fail("there is no cuda:{}: this machine has {} GPU{}", index, count, count == 1 ? "" : "s");
  }
  return Device(index);
}

Device Device::automatic() { return automatic_device(nullptr); }

Device Device::parse(std::string_view name) {
  if (name == "auto") return automatic();
  if (name == "cpu") return cpu();
  llvm::StringRef rest = name;
  int index = 0;
  if (name != "cuda" && (!rest.consume_front("cuda:") || rest.getAsInteger(10, index))) {
    fail("'{}' is not a device: use auto, cpu, cuda or cuda:N", name);
  }
  return cuda(index);
}

std::vector<Device> Device::all() {
  std::vector<Device> devices = {cpu()};
  for (int i = 0; cuda::has_gpu() && i < std::ssize(cuda::driver().gpus); ++i) devices.push_back(Device(i));
  return devices;
}

const DeviceProperties& Device::properties() const {
  if (!is_cpu()) return cuda::driver().gpus[index_].properties;
  static const DeviceProperties host{"checking interpreter", cpu::thread_count(),
                                     static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))};
  return host;
}

void Device::synchronize() const {
  if (is_cpu()) return;
  const cuda::ScopedContext context(index_);
  cuda::check(cuda::driver().cuCtxSynchronize(), "waiting for the GPU");
}

std::string to_string(Device device) { return device.is_cpu() ? "cpu" : sformat("cuda:{}", device.index()); }

Stream::Stream(Device device) {
  if (device.is_cpu()) return;
  const cuda::ScopedContext context(device.index());
  owner_ = cuda::create_stream();
  handle_ = owner_.get();
}

void Stream::synchronize() const {
  if (handle_ || cuda::has_gpu()) cuda::wait_for(handle_);
}

}  // namespace tegula

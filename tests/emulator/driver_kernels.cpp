// Loading kernels and launching them.
#include <dlfcn.h>

#include <cstdlib>
#include <cstring>
#include <string_view>

#include "tests/emulator/compiler.h"
#include "tests/emulator/driver.h"
#include "tests/emulator/launch.h"
#include "tests/emulator/shared_memory.h"
#include "tests/emulator/state.h"

namespace tegula::emulator {
namespace {

/// A cubin serves its own architecture and the later ones of the same generation.
void check_architecture(const Library& library, int device) {
  const int has = state().gpu(device).architecture;
  const int needs = library.architecture;
  if (needs == 0 || (has / 10 == needs / 10 && has >= needs)) return;
  throw Failure(Code::no_binary_for_gpu, "a cubin for sm_", needs, " cannot run on sm_", has);
}

void check_limits(const LaunchRecord& shape, const Library& library) {
  const auto [x, y, z] = shape.grid;
  if (x == 0 || y == 0 || z == 0 || x > INT32_MAX || y > UINT16_MAX || z > UINT16_MAX) {
    throw Failure(Code::invalid_value, "a grid of ", x, " x ", y, " x ", z, " is beyond the limits");
  }
  if (shape.threads == 0 || shape.threads > max_threads || shape.threads % warp_size != 0) {
    throw Failure(Code::invalid_value, "a program of ", shape.threads, " threads is not 1 to 32 whole warps");
  }
  if (shape.threads > library.kernel->max_threads) {
    throw Failure(Code::invalid_value, shape.threads, " threads exceed the kernel's launch bounds");
  }
  if (shape.shared_bytes > library.allowed_shared_bytes[shape.device]) {
    throw Failure(Code::invalid_value, shape.shared_bytes, " bytes of shared memory exceed the kernel's limit of ",
                  library.allowed_shared_bytes[shape.device]);
  }
}

}  // namespace

void cuLibraryLoadData(LibraryHandle* library, const void* cubin, void*, void**, unsigned, void*, void**, unsigned) {
  const auto* text = static_cast<const char*>(cubin);
  if (std::strncmp(text, cubin_magic.data(), cubin_magic.size()) != 0) {
    throw Failure(Code::invalid_image, "the cubin is not one of the emulator's");
  }
  char* colon = nullptr;
  const auto architecture = static_cast<int>(std::strtol(text + cubin_magic.size(), &colon, 10));
  void* object = dlopen(colon + 1, RTLD_NOW | RTLD_LOCAL);
  if (!object) throw Failure(Code::invalid_image, dlerror());
  const auto* kernel = static_cast<const CompiledKernel*>(dlsym(object, "tegula_emulated_kernel"));
  *library = state().libraries.create(
      {{object, dlclose}, kernel, architecture, std::vector(state().gpus.size(), default_shared_bytes)});
}

void cuLibraryUnload(LibraryHandle library) { state().libraries.destroy(library); }

void cuLibraryGetKernel(KernelHandle* kernel, LibraryHandle library, const char* name) {
  if (std::string_view(name) != state().libraries[library].kernel->name) {
    throw Failure(Code::not_found, "the library has no kernel named ", name);
  }
  *kernel = library;
}

void cuKernelGetFunction(void** function, KernelHandle kernel) {
  check_architecture(state().libraries[kernel], current_context()->device);
  *function = &state().libraries[kernel];
}

void cuKernelSetAttribute(KernelAttribute attribute, int value, KernelHandle kernel, int device) {
  const Gpu& gpu = state().gpu(device);
  if (attribute != KernelAttribute::max_dynamic_shared_bytes) throw Failure(Code::invalid_value, "unknown attribute");
  if (static_cast<unsigned>(value) > gpu.max_shared_bytes()) {
    throw Failure(Code::invalid_value, value, " bytes of shared memory exceed the device's limit");
  }
  state().libraries[kernel].allowed_shared_bytes[device] = value;
}

void cuLaunchKernel(KernelHandle kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned threads_x,
                    unsigned threads_y, unsigned threads_z, unsigned shared_bytes, StreamHandle stream,
                    void** parameters, void** extra) {
  check_stream(stream);
  if (threads_y != 1 || threads_z != 1 || extra) {
    throw Failure(Code::invalid_value, "the emulator takes threads along x only, and parameters one by one");
  }
  const Library& library = state().libraries[kernel];
  Context* context = context_of(stream);
  const LaunchRecord shape{{grid_x, grid_y, grid_z}, threads_x, shared_bytes, stream, context, context->device};
  check_architecture(library, shape.device);
  check_limits(shape, library);

  Settings& settings = state().settings;
  if (settings.launches_to_fail > 0) {
    --settings.launches_to_fail;
    throw Failure(static_cast<Code>(settings.launch_status), "the test asked for this launch to fail");
  }
  ++state().counters.launches;
  state().counters.last_launch = shape;
  if (settings.count_only) return;
  const GlobalMemory& memory = state().gpu(shape.device).memory;  // No GPU is another's peer.
  state().steps += run({*library.kernel, shape, parameters, memory, state().counters, settings.seed});
}

}  // namespace tegula::emulator

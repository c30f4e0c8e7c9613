#include "runtime/cuda/context.h"

#include <map>
#include <mutex>
#include <vector>

#include "dsl/support/format.h"

namespace tegula::cuda {
namespace {

/// Each is retained once and never released: others in the process may rely on it too.
struct Primaries {
  std::mutex mutex;
  std::map<int, ContextHandle> contexts;
};

Primaries& primaries() {
  static auto* const all = new Primaries;
  return *all;
}

ContextHandle primary_context(int device) {
  const std::lock_guard lock(primaries().mutex);
  ContextHandle& context = primaries().contexts[device];
  if (!context) check(driver().cuDevicePrimaryCtxRetain(&context, device), "creating a context");
  return context;
}

std::vector<int> gpus_entered() {
  const std::lock_guard lock(primaries().mutex);
  std::vector<int> gpus;
  for (const auto& [gpu, context] : primaries().contexts) {
    if (context) gpus.push_back(gpu);
  }
  return gpus;
}

/// The handles 0, 1 and 2 are the default streams of whichever context is current.
bool has_own_context(StreamHandle stream) { return address_of(stream) > 2; }

/// Errors in releasing are dropped: they come of a context that is already ruined, or of the process ending.
template <class Release>
std::shared_ptr<void> own(void* handle, Release release) {
  ContextHandle context = nullptr;
  driver().cuCtxGetCurrent(&context);
  return {handle, [&api = driver(), context, release](void* owned) mutable {
            if (api.cuCtxPushCurrent(context) != success) return;
            release(owned);
            api.cuCtxPopCurrent(&context);
          }};
}

}  // namespace

ScopedContext::ScopedContext(std::optional<int> device, StreamHandle stream) {
  const Driver& api = driver();
  ContextHandle current = nullptr;
  check(api.cuCtxGetCurrent(&current), "finding the current context");
  const bool has_several = api.gpus.size() > 1;
  if (current && has_several) check(api.cuCtxGetDevice(&device_), "finding the current GPU");

  ContextHandle wanted = current;
  if (has_own_context(stream)) {
    check(api.cuStreamGetCtx(stream, &wanted), "finding the stream's context");
  } else if (!current || device.value_or(device_) != device_) {
    wanted = primary_context(device.value_or(0));
  }
  if (wanted != current) {
    check(api.cuCtxPushCurrent(wanted), "entering a context");
    pushed_ = true;
    if (has_several) api.cuCtxGetDevice(&device_);
  }
  if (device.value_or(device_) == device_) return;
  if (pushed_) api.cuCtxPopCurrent(&wanted);
  fail("the stream is on cuda:{}, but the arrays are on cuda:{}", device_, *device);
}

ScopedContext::~ScopedContext() {
  ContextHandle left = nullptr;
  if (pushed_) driver().cuCtxPopCurrent(&left);
}

void wait_for(StreamHandle stream) {
  const auto wait_on = [&](std::optional<int> gpu) {
    const ScopedContext context(gpu, stream);
    check(driver().cuStreamSynchronize(stream), "waiting for the stream");
    return context.device();
  };
  if (has_own_context(stream)) return void(wait_on(std::nullopt));
  ContextHandle current = nullptr;
  check(driver().cuCtxGetCurrent(&current), "finding the current context");
  const int done = current ? wait_on(std::nullopt) : -1;
  for (const int gpu : gpus_entered()) {
    if (gpu != done) wait_on(gpu);
  }
}

std::optional<int> gpu_holding(const void* memory) {
  int device = 0;
  if (!memory || driver().cuPointerGetAttribute(&device, PointerAttribute::device, address_of(memory)) != success) {
    return std::nullopt;
  }
  return device;
}

std::optional<int> locate_without_context(const void* memory, StreamHandle stream) {
  const Driver& api = driver();
  if (api.gpus.size() == 1 || has_own_context(stream)) return std::nullopt;
  ContextHandle current = nullptr;
  check(api.cuCtxGetCurrent(&current), "finding the current context");
  return current ? std::nullopt : gpu_holding(memory);
}

std::shared_ptr<void> allocate(std::size_t bytes) {
  Address address = 0;
  check(driver().cuMemAlloc(&address, bytes), sformat("allocating {} bytes on the GPU", bytes));
  return own(reinterpret_cast<void*>(address),  // NOLINT(performance-no-int-to-ptr)
             [release = driver().cuMemFree](void* memory) { release(address_of(memory)); });
}

std::shared_ptr<void> create_stream() {
  StreamHandle stream = nullptr;
  check(driver().cuStreamCreate(&stream, 0), "creating a stream");
  return own(stream, driver().cuStreamDestroy);
}

std::shared_ptr<void> create_event() {
  EventHandle event = nullptr;
  check(driver().cuEventCreate(&event, 0), "creating an event");
  return own(event, driver().cuEventDestroy);
}

bool is_capturing(StreamHandle stream) {
  int status = 0;
  check(driver().cuStreamIsCapturing(stream, &status), "querying the stream");
  return status != 0;
}

}  // namespace tegula::cuda

// The devices, contexts, memory, streams and events.
#include "tests/emulator/driver.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <vector>

#include "tests/emulator/capture.h"
#include "tests/emulator/state.h"

namespace tegula::emulator {
namespace {

constexpr unsigned non_blocking_flag = 1;

thread_local std::vector<Context*> context_stack;

// The null stream is the legacy one. 1 and 2 are CU_STREAM_LEGACY and CU_STREAM_PER_THREAD.
bool is_legacy(StreamHandle stream) { return reinterpret_cast<std::uintptr_t>(stream) <= 1; }
bool is_default(StreamHandle stream) { return reinterpret_cast<std::uintptr_t>(stream) <= 2; }

void* to_pointer(Address address) { return reinterpret_cast<void*>(address); }  // NOLINT(performance-no-int-to-ptr)

void synchronize() {
  check_capture_mode("synchronising");
  ++state().counters.synchronizations;
}

GlobalMemory& current_memory() { return state().gpu(current_context()->device).memory; }

}  // namespace

Context* current_context() {
  if (context_stack.empty()) throw Failure(Code::invalid_context, "this thread has no current context");
  return context_stack.back();
}

Context* context_of(StreamHandle stream) {
  return is_default(stream) ? current_context() : state().streams[stream].context;
}

void check_stream(StreamHandle stream) {
  const Context* context = context_of(stream);
  if (is_legacy(stream)) check_legacy_stream(context);
}

void cuInit(unsigned) { state().initialized = true; }

void cuDeviceGetCount(int* count) { *count = static_cast<int>(state().gpus.size()); }

void cuDeviceGetName(char* name, int capacity, int device) {
  std::snprintf(name, capacity, "%s", state().gpu(device).model.c_str());
}

void cuDeviceGetAttribute(int* value, DeviceAttribute attribute, int device) {
  const Gpu& gpu = state().gpu(device);
  switch (attribute) {
    case DeviceAttribute::multiprocessors: *value = multiprocessors; return;
    case DeviceAttribute::l2_bytes: *value = l2_bytes; return;
    case DeviceAttribute::major: *value = gpu.architecture / 10; return;
    case DeviceAttribute::minor: *value = gpu.architecture % 10; return;
  }
  throw Failure(Code::invalid_value, "unknown device attribute ", static_cast<int>(attribute));
}

void cuDeviceTotalMem(std::size_t* bytes, int device) {
  state().gpu(device);
  *bytes = memory_bytes;
}

void cuDevicePrimaryCtxRetain(ContextHandle* context, int device) { *context = state().gpu(device).primary_context; }

void cuCtxGetCurrent(ContextHandle* context) { *context = context_stack.empty() ? nullptr : context_stack.back(); }

void cuCtxGetDevice(int* device) { *device = current_context()->device; }

void cuCtxPushCurrent(ContextHandle context) { context_stack.push_back(&state().contexts[context]); }

void cuCtxPopCurrent(ContextHandle* context) {
  Context* popped = current_context();
  context_stack.pop_back();
  if (context) *context = popped;
}

void cuCtxSynchronize() {
  check_context_not_captured(current_context(), "synchronising the context");
  synchronize();
}

void cuMemAlloc(Address* address, std::size_t bytes) {
  GlobalMemory& memory = current_memory();
  check_capture_mode("allocating");
  *address = memory.allocate(bytes);
  ++state().counters.allocations;
}

void cuMemFree(Address address) {
  GlobalMemory& current = current_memory();
  check_capture_mode("freeing");
  GlobalMemory* holder = state().memory_at(address);
  if (address != 0) (holder ? *holder : current).free(address);
}

void cuPointerGetAttribute(void* value, PointerAttribute, Address address) {
  const GlobalMemory* holder = state().memory_at(address);
  const auto gpu = std::ranges::find_if(state().gpus, [&](const Gpu& each) { return &each.memory == holder; });
  if (gpu == state().gpus.end()) throw Failure(Code::invalid_value, "the address is on no GPU");
  *static_cast<int*>(value) = static_cast<int>(gpu - state().gpus.begin());
}

void cuMemcpyAsync(Address to, Address from, std::size_t bytes, StreamHandle stream) {
  current_context();
  check_stream(stream);
  if (bytes == 0) return;
  for (const Address address : {to, from}) {
    if (const GlobalMemory* memory = address ? state().memory_at(address) : &current_memory()) {
      memory->check_range(address, bytes);
    }
  }
  std::memmove(to_pointer(to), to_pointer(from), bytes);
}

void cuMemsetD8Async(Address to, unsigned char value, std::size_t bytes, StreamHandle stream) {
  current_context();
  check_stream(stream);
  if (bytes == 0) return;
  state().gpu(context_of(stream)->device).memory.check_range(to, bytes);
  std::memset(to_pointer(to), value, bytes);
}

void cuStreamCreate(StreamHandle* stream, unsigned flags) {
  *stream = state().streams.create({current_context(), (flags & non_blocking_flag) == 0});
}

void cuStreamDestroy(StreamHandle stream) {
  if (stream == state().settings.captured_stream) state().settings.captured_stream = nullptr;
  state().streams.destroy(stream);
}

void cuStreamGetCtx(StreamHandle stream, ContextHandle* context) { *context = context_of(stream); }

void cuStreamSynchronize(StreamHandle stream) {
  check_stream(stream);
  check_stream_not_captured(stream, "synchronising");
  synchronize();
}

void cuEventCreate(EventHandle* event, unsigned) { *event = state().events.create({current_context()}); }

void cuEventDestroy(EventHandle event) { state().events.destroy(event); }

void cuEventRecord(EventHandle event, StreamHandle stream) {
  check_stream(stream);
  check_stream_not_captured(stream, "recording an event");
  if (state().events[event].context != context_of(stream)) {
    throw Failure(Code::invalid_handle, "the event and the stream belong to different contexts");
  }
  state().events[event].step = state().steps;
}

void cuEventSynchronize(EventHandle event) {
  state().events[event];
  synchronize();
}

void cuEventElapsedTime(float* milliseconds, EventHandle start, EventHandle end) {
  check_capture_mode("reading an event");
  const std::int64_t first = state().events[start].step;
  const std::int64_t last = state().events[end].step;
  if (first < 0 || last < 0) throw Failure(Code::invalid_handle, "the event was never recorded");
  *milliseconds = static_cast<float>(static_cast<double>(last - first) * milliseconds_per_step);
}

}  // namespace tegula::emulator

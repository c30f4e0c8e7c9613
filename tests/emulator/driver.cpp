// The device, contexts, memory, streams and events.
#include "tests/emulator/driver.h"

#include <cstdio>
#include <cstring>
#include <vector>

#include "tests/emulator/gpu.h"

namespace tegula::emulator {
namespace {

thread_local std::vector<Context*> context_stack;
thread_local CaptureMode capture_mode = CaptureMode::global;

// The null stream is the legacy one. 1 and 2 are CU_STREAM_LEGACY and CU_STREAM_PER_THREAD.
bool is_legacy(StreamHandle stream) { return reinterpret_cast<std::uintptr_t>(stream) <= 1; }
bool is_default(StreamHandle stream) { return reinterpret_cast<std::uintptr_t>(stream) <= 2; }

void* to_pointer(Address address) { return reinterpret_cast<void*>(address); }  // NOLINT(performance-no-int-to-ptr)

void refuse_in_capture(const char* action) {
  if (!gpu().settings.captured_stream) return;
  throw Failure(Code::capture_unsupported, action, " is not permitted while a stream is capturing");
}

void synchronize() {
  refuse_in_capture("synchronising");
  ++gpu().counters.synchronizations;
}

}  // namespace

Context* current_context() {
  if (context_stack.empty()) throw Failure(Code::invalid_context, "this thread has no current context");
  return context_stack.back();
}

Context* context_of(StreamHandle stream) {
  return is_default(stream) ? current_context() : gpu().streams[stream].context;
}

void check_stream(StreamHandle stream) {
  context_of(stream);
  if (is_legacy(stream) && gpu().settings.captured_stream) {
    throw Failure(Code::capture_implicit, "the legacy stream cannot be used while a stream is capturing");
  }
}

void check_device(int device) {
  if (device != 0) throw Failure(Code::invalid_device, "invalid device ordinal");
}

void cuInit(unsigned) { gpu().initialized = true; }

void cuDeviceGetCount(int* count) { *count = 1; }

void cuDeviceGetName(char* name, int capacity, int device) {
  check_device(device);
  std::snprintf(name, capacity, "Tegula emulator");
}

void cuDeviceGetAttribute(int* value, DeviceAttribute attribute, int device) {
  check_device(device);
  switch (attribute) {
    case DeviceAttribute::multiprocessors: *value = multiprocessors; return;
    case DeviceAttribute::l2_bytes: *value = l2_bytes; return;
    case DeviceAttribute::major: *value = 9; return;
    case DeviceAttribute::minor: *value = 0; return;
  }
  throw Failure(Code::invalid_value, "unknown device attribute ", static_cast<int>(attribute));
}

void cuDeviceTotalMem(std::size_t* bytes, int device) {
  check_device(device);
  *bytes = memory_bytes;
}

void cuDevicePrimaryCtxRetain(ContextHandle* context, int device) {
  check_device(device);
  *context = gpu().primary_context;
}

void cuCtxGetCurrent(ContextHandle* context) { *context = context_stack.empty() ? nullptr : context_stack.back(); }

void cuCtxGetDevice(int* device) {
  current_context();
  *device = 0;
}

void cuCtxPushCurrent(ContextHandle context) { context_stack.push_back(&gpu().contexts[context]); }

void cuCtxPopCurrent(ContextHandle* context) {
  Context* popped = current_context();
  context_stack.pop_back();
  if (context) *context = popped;
}

void cuCtxSynchronize() {
  current_context();
  synchronize();
}

void cuMemAlloc(Address* address, std::size_t bytes) {
  current_context();
  refuse_in_capture("allocating");
  *address = gpu().memory.allocate(bytes);
  ++gpu().counters.allocations;
}

void cuMemFree(Address address) {
  current_context();
  refuse_in_capture("freeing");
  if (address != 0) gpu().memory.free(address);
}

void cuMemcpyAsync(Address to, Address from, std::size_t bytes, StreamHandle stream) {
  current_context();
  check_stream(stream);
  if (bytes == 0) return;
  for (const Address address : {to, from}) {
    if (address == 0 || gpu().memory.is_device_address(address)) gpu().memory.check_range(address, bytes);
  }
  std::memmove(to_pointer(to), to_pointer(from), bytes);
}

void cuMemsetD8Async(Address to, unsigned char value, std::size_t bytes, StreamHandle stream) {
  current_context();
  check_stream(stream);
  if (bytes == 0) return;
  gpu().memory.check_range(to, bytes);
  std::memset(to_pointer(to), value, bytes);
}

void cuStreamCreate(StreamHandle* stream, unsigned) { *stream = gpu().streams.create({current_context()}); }

void cuStreamDestroy(StreamHandle stream) { gpu().streams.destroy(stream); }

void cuStreamGetCtx(StreamHandle stream, ContextHandle* context) { *context = context_of(stream); }

void cuStreamIsCapturing(StreamHandle stream, int* capturing) {
  check_stream(stream);
  *capturing = stream != nullptr && stream == gpu().settings.captured_stream;
}

void cuStreamSynchronize(StreamHandle stream) {
  check_stream(stream);
  synchronize();
}

void cuThreadExchangeStreamCaptureMode(CaptureMode* mode) { std::swap(*mode, capture_mode); }

void cuEventCreate(EventHandle* event, unsigned) { *event = gpu().events.create({current_context()}); }

void cuEventDestroy(EventHandle event) { gpu().events.destroy(event); }

void cuEventRecord(EventHandle event, StreamHandle stream) {
  refuse_in_capture("recording an event");
  if (gpu().events[event].context != context_of(stream)) {
    throw Failure(Code::invalid_handle, "the event and the stream belong to different contexts");
  }
  gpu().events[event].step = gpu().steps;
}

void cuEventSynchronize(EventHandle event) {
  gpu().events[event];
  synchronize();
}

void cuEventElapsedTime(float* milliseconds, EventHandle start, EventHandle end) {
  refuse_in_capture("reading an event");
  const std::int64_t first = gpu().events[start].step;
  const std::int64_t last = gpu().events[end].step;
  if (first < 0 || last < 0) throw Failure(Code::invalid_handle, "the event was never recorded");
  *milliseconds = static_cast<float>(static_cast<double>(last - first) * milliseconds_per_step);
}

}  // namespace tegula::emulator

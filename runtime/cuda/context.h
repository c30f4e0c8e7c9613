// Contexts, and the things that live in them.
#pragma once

#include <memory>
#include <optional>

#include "runtime/cuda/driver.h"

namespace tegula::cuda {

/// Makes a context current for a while: the stream's, else the thread's own if it is on this GPU, else the GPU's
/// primary one. The caller's is left as it was.
class ScopedContext {
 public:
  explicit ScopedContext(std::optional<int> device, StreamHandle stream = nullptr);
  ScopedContext(const ScopedContext&) = delete;
  ScopedContext& operator=(const ScopedContext&) = delete;
  ~ScopedContext();

  int device() const { return device_; }

 private:
  int device_ = 0;
  bool pushed_ = false;
};

/// Launches on a default stream follow their arrays, so it is awaited on every GPU that they may have reached.
void wait_for(StreamHandle stream);

/// Nothing for null, or for the host's ordinary memory.
std::optional<int> gpu_holding(const void* memory);
/// The GPU that holds this memory, if there are several and neither the stream nor the thread has a context to go by.
std::optional<int> locate_without_context(const void* memory, StreamHandle stream);

/// While it lasts, this thread may allocate and wait without spoiling a graph that is being captured on another stream.
class RelaxedCapture {
 public:
  RelaxedCapture() { check(driver().cuThreadExchangeStreamCaptureMode(&other_), "relaxing the capture mode"); }
  RelaxedCapture(const RelaxedCapture&) = delete;
  RelaxedCapture& operator=(const RelaxedCapture&) = delete;
  ~RelaxedCapture() { driver().cuThreadExchangeStreamCaptureMode(&other_); }

 private:
  CaptureMode other_ = CaptureMode::relaxed;
};

/// Each of these makes something in the current context, which is released with its last owner.
std::shared_ptr<void> allocate(std::size_t bytes);
std::shared_ptr<void> create_stream();
std::shared_ptr<void> create_event();

bool is_capturing(StreamHandle stream);

}  // namespace tegula::cuda

#include "tests/emulator/capture.h"

#include <utility>

#include "tests/emulator/driver.h"
#include "tests/emulator/state.h"

namespace tegula::emulator {
namespace {

thread_local CaptureMode capture_mode = CaptureMode::global;

const Stream* captured() {
  const void* stream = state().settings.captured_stream;
  return stream ? &state().streams[stream] : nullptr;
}

[[noreturn]] void refuse(Code code, const char* action) {
  ++state().counters.refusals_in_capture;
  throw Failure(code, action, " is not permitted while a stream is capturing");
}

}  // namespace

void check_capture_mode(const char* action) {
  if (!captured() || capture_mode == CaptureMode::relaxed) return;
  if (capture_mode == CaptureMode::global || state().settings.capturing_thread == std::this_thread::get_id()) {
    refuse(Code::capture_unsupported, action);
  }
}

void check_stream_not_captured(StreamHandle stream, const char* action) {
  if (stream && stream == state().settings.captured_stream) refuse(Code::capture_unsupported, action);
}

void check_context_not_captured(const Context* context, const char* action) {
  if (captured() && captured()->context == context) refuse(Code::capture_unsupported, action);
}

void check_legacy_stream(const Context* context) {
  if (captured() && captured()->context == context && captured()->blocking) {
    refuse(Code::capture_implicit, "using the legacy stream");
  }
}

void cuStreamIsCapturing(StreamHandle stream, int* capturing) {
  check_stream(stream);
  *capturing = stream != nullptr && stream == state().settings.captured_stream;
}

void cuThreadExchangeStreamCaptureMode(CaptureMode* mode) { std::swap(*mode, capture_mode); }

}  // namespace tegula::emulator

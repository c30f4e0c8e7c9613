// What the driver refuses while a stream is captured into a graph. Each refusal would also spoil a real capture.
#pragma once

#include "runtime/cuda/driver_api.h"

namespace tegula::emulator {

struct Context;

/// Allocating, freeing and waiting are refused in every thread, unless its capture mode excuses it.
void check_capture_mode(const char* action);
/// The captured stream itself, and its whole context, are out of reach in any mode.
void check_stream_not_captured(cuda::StreamHandle stream, const char* action);
void check_context_not_captured(const Context* context, const char* action);
/// A context's legacy stream waits for its blocking streams, so it cannot be used while one of those is captured.
void check_legacy_stream(const Context* context);

}  // namespace tegula::emulator

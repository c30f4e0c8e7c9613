// The driver's functions. Each runs with the state locked, and throws Failure where the real one returns an error.
#pragma once

#include "runtime/cuda/driver_api.h"

namespace tegula::emulator {

using cuda::Address;
using cuda::CaptureMode;
using cuda::ContextHandle;
using cuda::DeviceAttribute;
using cuda::EncodedMap;
using cuda::EventHandle;
using cuda::KernelAttribute;
using cuda::KernelHandle;
using cuda::LibraryHandle;
using cuda::MapElement;
using cuda::MapPromotion;
using cuda::MapSwizzle;
using cuda::PointerAttribute;
using cuda::Status;
using cuda::StreamHandle;

#define TEGULA_DECLARE(name, ...) void name(__VA_ARGS__);
TEGULA_DRIVER_FUNCTIONS(TEGULA_DECLARE)
#undef TEGULA_DECLARE

struct Context;

/// These fail if there is none. A default stream belongs to the current context.
Context* current_context();
Context* context_of(StreamHandle stream);

/// Fails unless work may be put on the stream now.
void check_stream(StreamHandle stream);

}  // namespace tegula::emulator

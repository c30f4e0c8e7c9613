// What Triton source is told if it asks about its GPU.
#pragma once

#include "dsl/python/reader.h"

namespace tegula {

/// The architecture is as LoadOptions::architecture. Without a GPU of that kind to ask, the answers are an H100's.
python::Machine describe_machine(int asked);

}  // namespace tegula

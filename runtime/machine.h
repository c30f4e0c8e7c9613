// What Triton source is told if it asks about its GPU.
#pragma once

#include "dsl/python/reader.h"

namespace tegula {

/// For python::Input::machine, so no device is opened until the source asks. The architecture is as
/// LoadOptions::architecture. Without a GPU of that kind to ask, the answers are an H100's.
std::function<python::Machine()> machine_for(int architecture);

}  // namespace tegula

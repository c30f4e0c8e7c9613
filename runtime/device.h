#pragma once

#include <tegula/device.h>

namespace tegula {

/// Where a launch runs that has only raw pointers, such as this one. It is Device::automatic(), except that a GPU's
/// memory is not left to the CPU for want of NVRTC: the launch then fails, and says what it lacks.
Device automatic_device(const void* memory);

}  // namespace tegula

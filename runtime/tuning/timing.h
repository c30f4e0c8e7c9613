// Times a kernel's configs on a GPU.
#pragma once

#include "runtime/tuning/snapshot.h"

namespace tegula {

/// Gives each candidate that fits its median time, or rules it out. Null if none can run. Needs the GPU's context.
const Candidate* find_fastest(const Queue& queue, Candidates& candidates, const Snapshot& snapshot);

}  // namespace tegula

// Tuning::check: a config that is fast because it is wrong must not win.
#pragma once

#include "runtime/tuning/snapshot.h"

namespace tegula {

/// Runs each candidate once, and throws Error at the first element that it writes otherwise than the first did.
void check_agreement(const Launch& launch, Candidates& candidates, const Snapshot& snapshot);

}  // namespace tegula

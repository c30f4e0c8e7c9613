// What Triton has under `tl.extra.cuda`.
#pragma once

#include <tegula/tensor.h>

#pragma GCC visibility push(default)
namespace tegula::language::cuda {

/// Nanoseconds on a clock that all programs share, as int64.
Tensor globaltimer(Location at = Location::current());
/// The number of the multiprocessor that runs this program, as int32.
Tensor smid(Location at = Location::current());

/// The launch's `num_warps`, and 32 times that.
int num_warps(Location at = Location::current());
int num_threads(Location at = Location::current());

/// Where a kernel that was started early waits for the one before it, and where it lets the next one start.
void gdc_wait(Location at = Location::current());
void gdc_launch_dependents(Location at = Location::current());

}  // namespace tegula::language::cuda
#pragma GCC visibility pop

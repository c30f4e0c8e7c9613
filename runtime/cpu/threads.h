#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace tegula::cpu {

/// TEGULA_CPU_THREADS, or else the cores that this process may use.
int thread_count();

/// Runs `work`, which must not throw, on this thread and on up to `threads - 1` others. This thread's call has to be
/// able to do it all, since the others join in only if they are free.
void run_on_threads(int threads, llvm::function_ref<void()> work);

}  // namespace tegula::cpu

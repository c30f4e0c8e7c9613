#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "runtime/cuda/context.h"
#include "runtime/queue.h"

namespace tegula {

/// Times work on a GPU from a cold L2 cache. Needs the GPU's context.
class Stopwatch {
 public:
  explicit Stopwatch(const Queue& queue);

  /// The milliseconds that the GPU takes for what `launch` queues.
  float time(llvm::function_ref<void()> launch);

 private:
  Queue queue_;
  std::size_t flush_bytes_;
  std::shared_ptr<void> flush_;
  std::shared_ptr<void> start_ = cuda::create_event();
  std::shared_ptr<void> end_ = cuda::create_event();
};

}  // namespace tegula

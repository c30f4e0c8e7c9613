// Chooses a config for each key, once: from a bundle or the cache, or else by trying them all.
#pragma once

#include "runtime/candidate.h"

namespace tegula {

class Tuner {
 public:
  /// What a choice holds for: the tuning key, or that with the same constants, types and specialisations.
  enum class Scope : char { key, signature };

  /// Throws Error if no config fits. Needs the GPU's context.
  std::size_t choose(const Launch& launch, Scope scope);

 private:
  static constexpr std::size_t undecided = -1;

  struct Choice {
    std::mutex mutex;
    std::atomic<std::size_t> config = undecided;
  };

  Memo<Choice> choices_;
};

}  // namespace tegula

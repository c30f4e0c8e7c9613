// Times a kernel's configs on a GPU, leaving no trace in the caller's data.
#pragma once

#include <string>
#include <vector>

#include "runtime/variant.h"

namespace tegula {

inline std::size_t bytes_of(const Argument& view) { return view.size() * view.dtype().element_ty().itemsize(); }

/// One config, ready to launch, or the reason why it was ruled out.
struct Candidate {
  std::size_t config;
  const Binding* binding;
  Grid grid = 0;
  const Variant* variant = nullptr;
  std::string unfit{};
};

/// The candidate with the lowest median time, or null if none can run. Needs the GPU's context.
const Candidate* find_fastest(const Interface& kernel, std::vector<Candidate>& candidates, Device device, void* stream);

}  // namespace tegula

// Tells whether a kernel can be used, without its arguments.
#pragma once

#include <string>
#include <vector>

#include "dsl/python/survey.h"

namespace tegula::python {

/// What the file does not settle, and the caller can.
struct Need {
  /// "the global BLOCK", for one.
  std::string what;
  std::string why;
};

struct Verdict {
  /// The message of the first thing that stops the kernel. It is empty if the kernel is usable.
  std::string obstacle{};
  std::vector<Need> needs{};
};

/// The function is one of the owner's main module, and the owner is in use. `accept` may refuse the kernel's definition
/// by throwing Error.
Verdict check_kernel(const std::shared_ptr<Evaluator>& owner, const JitFunction& kernel,
                     const std::function<void(detail::Definition)>& accept);

}  // namespace tegula::python

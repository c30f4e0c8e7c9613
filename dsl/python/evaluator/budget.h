// Keeps evaluation within its limits. Whatever takes time or memory in proportion to a value pays for that in steps.
#pragma once

#include "dsl/python/evaluator/value.h"
#include "dsl/python/syntax/tree.h"
#include "dsl/support/limits.h"

namespace tegula::python {

struct Frame;

inline constexpr int bytes_a_step = 32, steps_an_object = 4;

/// How far one statement of a module, one trace or one heuristic has come.
struct Progress {
  std::int64_t steps = 0;
  std::int64_t allowed = limits::steps;
  /// The reason for the last thing that it has gone past without evaluating it.
  std::string skipped{};
};

/// Counts work and nesting against their limits. With a node, errors point at that while it lasts.
class Step {
 public:
  Step();
  explicit Step(const Node& node);
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;
  ~Step();

 private:
  Frame* frame_ = nullptr;
  const Node* before_ = nullptr;
};

/// Counts work that takes no nesting, such as making a long list.
void charge(std::size_t steps);
/// Counts an exception that is about to be thrown. This throws none itself.
void charge_fault();
/// Gives up on a string, a sequence or a dict that is to be too long.
void check_length(Int length);

}  // namespace tegula::python

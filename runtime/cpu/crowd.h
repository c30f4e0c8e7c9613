// Runs a function of scalars on many elements, each of which may take its own way through branches and loops.
//
// The function is laid out as a list of steps. The elements at the earliest step take it together, so those that part
// at a branch meet again after it. Elements that make no headway in a loop are set aside until the others have gone
// on, since they may be waiting for one of those, or for another program.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <vector>

#include "runtime/cpu/frame.h"

namespace tegula::cpu {

class Crowd {
 public:
  enum class State : std::uint8_t { finished, paused, waiting };
  /// Runs an operation that is not control on some elements, and says whether it changed memory.
  using Perform = llvm::function_ref<bool(const ir::Op&, Elements)>;

  /// The function's arguments must be in the frame. Its yields are there once it has finished.
  Crowd(Frame& frame, const ir::Region& function, int count);

  State run(Perform perform);
  /// A loop that elements were set aside in.
  Location place() const { return place_; }

 private:
  struct Step {
    const ir::Op* op;
    /// The region of the operation that ends here, if one does.
    const ir::Region* ending = nullptr;
    /// The step that some elements go to in place of the next.
    std::size_t target = 0;
    std::vector<int> queue{};
    /// How many writes there had been when elements last came by.
    std::int64_t writes = 0;
    /// At a loop's end: some elements began this iteration in an earlier turn, so what it wrote is not known.
    bool was_interrupted = false;
  };

  void lay_out(const ir::Region& region);
  void resume(const std::vector<int>& elements, std::size_t head);
  /// Each gives the step that the elements that are left take next.
  std::size_t begin(std::size_t at);
  std::size_t end(std::size_t at);
  std::size_t repeat(std::size_t at);

  /// Takes out those that fail the test.
  template <class Test>
  std::vector<int> keep(const Test& test);
  void send(const std::vector<int>& elements, std::size_t step);
  void copy(ir::ArrayRef<ir::Value> sources, ir::ArrayRef<ir::Value> targets, ir::ArrayRef<int> elements);

  Frame& frame_;
  int count_;
  std::vector<Step> steps_;
  std::vector<int> present_;
  std::vector<std::pair<std::size_t, std::vector<int>>> set_aside_;  // with the step that they go on from
  std::int64_t writes_ = 0;
  int iterations_left_ = 0;
  State state_ = State::finished;
  Location place_;
};

/// Runs a function that reaches no memory, to its end.
void run_on_all(Frame& frame, const ir::Region& function, int count);

/// Runs an operation of such a function that is not control.
void compute_on(Frame& frame, const ir::Op& op, Elements elements);

}  // namespace tegula::cpu

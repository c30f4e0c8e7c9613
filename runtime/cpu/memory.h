// Loads, stores and atomics, each checked against the argument or the scratch array that its pointer comes from.
#pragma once

#include <tegula/argument.h>

#include "runtime/cpu/frame.h"
#include "runtime/cpu/heap.h"
#include "runtime/parameters.h"

namespace tegula::cpu {

/// Thrown for an element of an operation that cannot run. The program adds who it is.
struct Fault {
  const ir::Op* op;
  int element;
  std::string what;
  std::string detail{};
  /// Whether it is an access that lies before the start of an argument.
  bool is_negative = false;
};

/// What one launch may touch.
class Memory {
 public:
  Memory(const Plan& plan, ir::ArrayRef<Argument> parameters);

  /// Runs a memory operation, and says whether it changed anything.
  bool access(Frame& frame, const ir::Op& op, Elements elements) const;

 private:
  struct Allowed {
    Extent extent;
    /// Null in global memory.
    const Scratch* scratch = nullptr;
  };

  template <class T>
  bool access_as(Frame& frame, const ir::Op& op, Elements elements) const;
  /// What lets the operation reach an address. Throws Fault if nothing does.
  Allowed find_allowed(Frame& frame, const ir::Op& op, int element, Cell address, int bytes) const;

  const Plan& plan_;
  ir::ArrayRef<Argument> parameters_;
  ir::SmallVector<Extent, usual_parameters> extents_;
};

}  // namespace tegula::cpu

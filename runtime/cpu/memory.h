// Loads, stores and atomics, each checked against the argument that its pointer comes from.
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
  bool access(Frame& frame, const ir::Op& op) const;

 private:
  template <class T>
  bool access_as(Frame& frame, const ir::Op& op) const;
  /// The extent that lets the operation reach an address. Throws Fault if there is none.
  Extent extent_for(const ir::Op& op, int element, Cell address, int bytes) const;

  const Plan& plan_;
  ir::ArrayRef<Argument> parameters_;
  ir::SmallVector<Extent, usual_parameters> extents_;
};

}  // namespace tegula::cpu

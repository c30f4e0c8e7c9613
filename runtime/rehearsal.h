#pragma once

#include <llvm/ADT/SetVector.h>

#include <memory>
#include <vector>

#include "runtime/candidate.h"

namespace tegula {

/// The first half of `warm_up`. While it lasts, this thread's launches only tell it what they would need.
class Rehearsal {
 public:
  Rehearsal();
  Rehearsal(const Rehearsal&) = delete;
  Rehearsal& operator=(const Rehearsal&) = delete;
  ~Rehearsal();

  /// Null if this thread's launches are real.
  static Rehearsal* active();

  /// A kernel that is made on the spot must outlive its variants' compiles.
  void keep(std::shared_ptr<void> kernel) { kernels_.push_back(std::move(kernel)); }
  void add(const Candidate& candidate);
  void compile() const;

 private:
  std::vector<std::shared_ptr<void>> kernels_;
  llvm::SetVector<Variant*> variants_;
};

}  // namespace tegula

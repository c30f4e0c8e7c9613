// What makes tuning invisible: copies of everything that the candidates may write.
#pragma once

#include "runtime/candidate.h"

namespace tegula {

class Snapshot {
 public:
  struct Saved {
    std::string name;
    /// The caller's own elements, in one dimension.
    View view;
    Array copy{};
  };

  /// Throws Error if something that must be restored has no known length.
  Snapshot(const Launch& launch, const Candidates& candidates);

  const std::vector<Saved>& saved() const { return saved_; }
  void restore() const;
  /// Restores, and waits until the copies are no longer needed.
  void finish() const;

 private:
  void save(const std::string& name, const Argument& view);
  void note_writes(const Interface& kernel, const Candidate& candidate);

  Queue queue_;
  std::vector<Saved> saved_;
};

}  // namespace tegula

// What makes tuning invisible: the candidates run on copies of everything that they may write.
#pragma once

#include "runtime/candidate.h"

namespace tegula {

class Snapshot {
 public:
  /// Some elements that a candidate may write. Each view has one dimension.
  struct Saved {
    std::string name;
    /// The caller's own.
    View original;
    /// Where the candidates work: a copy, unless they may also reach the original by another address.
    View working = original;
    /// What each run starts from.
    View initial = original;

    bool is_in_place() const { return working.data() == original.data(); }
  };

  /// Throws Error if something that must be restored has no known length.
  Snapshot(const Launch& launch, const Candidates& candidates);

  const std::vector<Saved>& saved() const { return saved_; }
  /// Gives the working elements their initial values, which each run needs first.
  void restore() const;
  /// Runs a candidate on the working elements.
  void run(const Candidate& candidate) const;
  /// Undoes what was done in place, and waits until the copies are no longer needed.
  void finish() const;

 private:
  void save(const std::string& name, const Argument& view);
  void note_writes(const Interface& kernel, const Candidate& candidate);
  View room_for(const Interface& kernel, const Saved& saved);
  /// Where the candidates find what this view starts with.
  void* place_of(const Argument& view) const;

  Queue queue_;
  std::vector<Saved> saved_;
  std::vector<Array> copies_;
};

}  // namespace tegula

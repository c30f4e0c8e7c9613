// Tuning results that outlast the process.
#pragma once

#include "runtime/candidate.h"

namespace tegula {

std::vector<Trial> list_trials(const Candidates& candidates, const Candidate* winner);

/// The place of one tuning in the bundles and the cache.
class TuningRecord {
 public:
  /// Unless it is `stored`, it recalls and keeps nothing.
  TuningRecord(const Launch& launch, const Candidates& candidates, bool stored);

  /// The candidate that won before, or null.
  const Candidate* recall() const;
  void keep(const Candidate& winner) const;

 private:
  std::string cache_key() const;

  const Candidates& candidates_;
  std::optional<store::StoredTuning> description_;
};

}  // namespace tegula

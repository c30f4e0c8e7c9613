#pragma once

#include <tegula/cache.h>

#include <map>

#include "runtime/store/archive.h"

namespace tegula::store {

/// Counts the cubins and tunings of archives by kernel and architecture.
class Census {
 public:
  Census& add(const Archive& archive) {
    for (const StoredVariant& variant : archive.variants) row(variant).variants += variant.cubin.empty() ? 0 : 1;
    for (const StoredTuning& tuning : archive.tunings) ++row(tuning).tunings;
    return *this;
  }

  /// By name, then architecture.
  std::vector<StoredKernel> kernels() const {
    std::vector<StoredKernel> all;
    for (const auto& row : rows_) all.push_back(row.second);
    return all;
  }

 private:
  StoredKernel& row(const auto& stored) {
    return rows_.try_emplace({stored.kernel, stored.architecture}, StoredKernel{stored.kernel, stored.architecture})
        .first->second;
  }

  std::map<std::pair<std::string, int>, StoredKernel> rows_;
};

}  // namespace tegula::store

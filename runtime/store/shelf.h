#pragma once

#include <map>
#include <mutex>
#include <tuple>

#include "runtime/store/archive.h"

namespace tegula::store {

/// What some bundles hold, by what a launch knows. Nothing is ever removed or replaced, so pointers into it stay good.
/// Any thread may use it.
class Shelf {
 public:
  void add(Archive bundle);

  /// As `find_bundled`.
  const StoredVariant* find(const StoredVariant& wanted);
  const StoredTuning* find(const StoredTuning& wanted);

 private:
  using VariantKey = std::tuple<std::string, std::string, int>;
  using TuningKey = std::tuple<std::string, std::string, int, std::string>;
  /// By their assumptions, and whether they are sliced.
  using Siblings = std::map<std::pair<std::vector<codegen::Specialization>, bool>, StoredVariant>;

  static VariantKey key_of(const StoredVariant& v) { return {v.identity, v.signature, v.architecture}; }
  static TuningKey key_of(const StoredTuning& t) { return {t.identity, t.key, t.architecture, t.gpu}; }

  std::mutex mutex_;
  std::map<VariantKey, Siblings> variants_;
  std::map<TuningKey, StoredTuning> tunings_;
};

}  // namespace tegula::store

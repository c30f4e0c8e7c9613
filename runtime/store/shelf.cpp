#include "runtime/store/shelf.h"

#include <llvm/ADT/STLExtras.h>

namespace tegula::store {
namespace {

using codegen::Specialization;

bool serves(const StoredVariant& variant, const StoredVariant& wanted) {
  const auto holds = [](Specialization assumed, Specialization known) {
    return assumed == Specialization::none || assumed == known;
  };
  return (variant.plan.sliced || !wanted.plan.sliced) &&
         std::ranges::equal(variant.assumptions, wanted.assumptions, holds);
}

/// The greater, the faster.
auto specialisation(const StoredVariant& variant) {
  return std::pair(-llvm::count(variant.assumptions, Specialization::none), !variant.plan.sliced);
}

}  // namespace

void Shelf::add(Archive bundle) {
  const std::lock_guard lock(mutex_);
  for (StoredVariant& variant : bundle.variants) {
    variants_[key_of(variant)].try_emplace({variant.assumptions, variant.plan.sliced}, std::move(variant));
  }
  for (StoredTuning& tuning : bundle.tunings) tunings_.try_emplace(key_of(tuning), std::move(tuning));
}

const StoredVariant* Shelf::find(const StoredVariant& wanted) {
  const std::lock_guard lock(mutex_);
  const auto siblings = variants_.find(key_of(wanted));
  if (siblings == variants_.end()) return nullptr;
  const StoredVariant* best = nullptr;
  for (const StoredVariant& variant : llvm::make_second_range(siblings->second)) {
    if (serves(variant, wanted) && (!best || specialisation(variant) > specialisation(*best))) best = &variant;
  }
  return best;
}

const StoredTuning* Shelf::find(const StoredTuning& wanted) {
  const std::lock_guard lock(mutex_);
  const auto found = tunings_.find(key_of(wanted));
  return found == tunings_.end() ? nullptr : &found->second;
}

}  // namespace tegula::store

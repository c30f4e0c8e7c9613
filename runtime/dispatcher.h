// A launch from start to end: bind the arguments, find the config for their key, find the variant, run it.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <mutex>
#include <shared_mutex>

#include "runtime/tuner.h"

namespace tegula::detail {

class Dispatcher {
 public:
  explicit Dispatcher(Definition definition) : interface_(std::move(definition)) {}

  const Interface& interface() const { return interface_; }
  const Config& launch(GridFunction grid, std::span<const NamedArgument> arguments);
  /// If the tuning prunes its configs for this request, the same kernel with those that are left.
  Dispatcher* pruned(const Request& request);

 private:
  struct Launch {
    const Request& request;
    GridFunction grid;
    Device device;
  };

  /// A variant, or why there can be none.
  struct Compiled {
    std::optional<Variant> variant;
    std::string unfit;
  };

  const Config& launch_on(const Launch& launch);
  /// Launches under one config, or else gives the reason why it does not fit.
  const std::string* try_launch(const Launch& launch, std::size_t config);
  void fill_with_zeros(const Launch& launch, const Binding& binding, std::size_t config) const;
  /// With `narrowly`, the choice holds only for the same constants and types, as well as the same tuning key.
  std::size_t choose_config(const Launch& launch, bool narrowly);
  /// Compiles no more of them than it must.
  const Candidate* first_that_fits(std::vector<Candidate>& candidates, Device device);
  /// The configs that differ once the caller's own values are put in.
  std::vector<Candidate> list_candidates(const Launch& launch, std::deque<Binding>& bindings) const;
  /// Gives each candidate its variant, compiling those that are new in parallel, or its reason for having none.
  void prepare(llvm::MutableArrayRef<Candidate> candidates, Device device);

  template <class T>
  const T* find(const llvm::StringMap<T>& map, const Key& key) const {
    const std::shared_lock lock(maps_mutex_);
    const auto found = map.find(key);
    return found == map.end() ? nullptr : &found->second;
  }

  Interface interface_;
  /// Held while compiling or tuning, so that each is done once. Warm launches do not take it.
  std::mutex cold_mutex_;
  mutable std::shared_mutex maps_mutex_;
  llvm::StringMap<Compiled> compiled_;
  llvm::StringMap<std::size_t> winners_;
  llvm::StringMap<Dispatcher*> pruned_by_key_;
  llvm::StringMap<std::unique_ptr<Dispatcher>> pruned_by_configs_;
};

}  // namespace tegula::detail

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

 private:
  struct Launch {
    const Request& request;
    GridFunction grid;
    Device device;
  };

  const Config& launch_on(const Launch& launch);
  std::size_t choose_config(const Launch& launch);
  /// The configs that differ once the caller's own values are put in.
  std::vector<Candidate> list_candidates(const Launch& launch) const;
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
  llvm::StringMap<Variant> variants_;
  llvm::StringMap<std::size_t> winners_;
};

}  // namespace tegula::detail

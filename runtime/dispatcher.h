// A launch from start to end: bind the arguments, find the config for their key, find the variant, run it.
#pragma once

#include <llvm/ADT/StringMap.h>

#include "runtime/tuning/tuner.h"

namespace tegula::detail {

class Dispatcher : public std::enable_shared_from_this<Dispatcher> {
 public:
  enum class Purpose { run, warm_up };

  explicit Dispatcher(Definition definition,
                      std::shared_ptr<Memo<Variant>> variants = std::make_shared<Memo<Variant>>())
      : interface_(std::move(definition)), variants_(std::move(variants)) {}

  const Interface& interface() const { return interface_; }
  const Config& launch(GridFunction grid, std::span<const NamedArgument> arguments, Purpose purpose);
  /// If the tuning prunes its configs for this request, the same kernel with those that are left.
  Dispatcher* pruned(const Request& request);

 private:
  struct Pruned {
    std::mutex mutex;
    std::atomic<Dispatcher*> dispatcher = nullptr;
  };

  const Config& launch_on(const Launch& launch, Purpose purpose);
  /// This kernel with other configs. It shares the variants.
  Dispatcher& with_configs(std::vector<Config> configs);

  Interface interface_;
  std::shared_ptr<Memo<Variant>> variants_;
  Tuner tuner_;
  Memo<Pruned> pruned_by_key_;
  std::mutex children_mutex_;
  llvm::StringMap<std::shared_ptr<Dispatcher>> children_;
};

}  // namespace tegula::detail

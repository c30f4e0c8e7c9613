#pragma once

#include <deque>

#include "runtime/memo.h"
#include "runtime/queue.h"
#include "runtime/variant.h"

namespace tegula {

/// A request, with where it runs and the variants that its kernel has.
struct Launch {
  const Request& request;
  detail::GridFunction grid;
  Queue queue;
  Memo<Variant>& variants;
};

/// A launch under one config.
class Candidate {
 public:
  Candidate(const Launch& launch, std::size_t config);

  std::size_t index() const { return index_; }
  const Config& config() const { return launch_.request.interface.definition.tuning.configs[index_]; }
  const Binding& binding() const { return binding_; }
  Variant& variant() const { return variant_; }
  bool is_empty() const { return grid_.x == 0 || grid_.y == 0 || grid_.z == 0; }

  /// Gives whether the variant could be traced.
  bool trace() const;
  /// Takes the variant through all its steps, and gives whether it fits.
  bool prepare();
  bool fits() const { return variant_.is_ready() && unfit.empty(); }

  /// The arrays that the config has filled with zeros before each launch, by slot.
  void for_each_zeroed(llvm::function_ref<void(std::size_t slot, const Argument& array)> visit) const;
  /// Fills those with zeros, and launches.
  void run() const;
  /// Throws Unfit if the GPU lacks the registers for it.
  void launch(const Parameters& parameters) const;
  /// Does something that runs it, if it fits, and rules it out if that throws Unfit. Gives whether it still fits.
  bool attempt(llvm::function_ref<void()> work);

  /// Why it was ruled out.
  std::string unfit;
  /// The median, once it is timed.
  std::optional<double> milliseconds;

 private:
  const Launch& launch_;
  std::size_t index_;
  Binding binding_;
  Grid grid_;
  Variant& variant_;
};

using Candidates = std::deque<Candidate>;

}  // namespace tegula

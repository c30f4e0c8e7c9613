#pragma once

#include "codegen/compile.h"
#include "dsl/language/trace.h"
#include "runtime/interface.h"

namespace tegula {

/// A request completed by a config, the defaults and the heuristics. Only `trace` and `options` allocate.
class Binding {
 public:
  Binding(const Request& request, std::size_t config);
  Binding(const Binding&) = delete;
  Binding& operator=(const Binding&) = delete;

  const Request& request() const { return request_; }
  const Slots& slots() const { return slots_; }
  Arguments arguments() const { return Arguments({interface_.names, slots_}); }
  const Parameters& parameters() const { return parameters_; }
  ir::ArrayRef<codegen::Specialization> specializations() const { return specializations_; }
  /// Throws Error for a grid that no device could run.
  Grid grid(detail::GridFunction function) const;

  /// Runs the kernel's body for these types and constants.
  ir::Function trace() const;
  codegen::Options options(int architecture) const;

 private:
  Const run_heuristic(const Heuristic& heuristic) const;
  bool is_missing(std::size_t slot) const { return !slots_[slot] && !llvm::is_contained(interface_.heuristics, slot); }
  [[noreturn]] void refuse_missing() const;
  void collect(const detail::Parameter& parameter, const Argument& value, bool may_be_tuple);
  void add_parameter(const detail::Parameter& parameter, const Argument& value);
  Signature signature() const;
  int option(std::size_t slot, int least) const;

  const Request& request_;
  const Interface& interface_;

  Slots slots_;
  ir::SmallVector<std::pair<Const, Argument>, 16> computed_;
  Parameters parameters_;
  ir::SmallVector<codegen::Specialization, usual_parameters> specializations_;
  int stages_ = 0;
  int warps_ = 0;
  std::optional<int> copy_warps_;
};

}  // namespace tegula

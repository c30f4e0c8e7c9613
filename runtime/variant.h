#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "codegen/analysis/origins.h"
#include "runtime/binding.h"
#include "runtime/cpu/interpreter.h"
#include "runtime/cuda/module.h"
#include "runtime/store/archive.h"

namespace tegula {

/// A kernel made ready for one signature on one device, in three steps. Each is done once, however many threads ask
/// for it, and does nothing if the one before it ruled the variant out.
class Variant {
 public:
  /// Runs the user's code, so it belongs on the caller's thread.
  void trace(const Binding& binding, Device device, Grid grid);
  void compile();
  /// On a GPU, needs its context.
  void load();

  bool is_traced() const { return step_ >= Step::traced; }
  bool is_ready() const { return step_ == Step::loaded; }
  /// Why a step ruled it out.
  std::string unfit() const;
  /// Whether it came from a bundle, or was ruled out for want of one. Its speed then says little of its config.
  bool depends_on_bundles() const;

  void launch(Grid grid, const Parameters& parameters, void* stream) const;

  // These are known once it is traced.
  const codegen::Effects& effects() const { return effects_; }
  const std::string& parameter_name(std::size_t index) const { return function_.parameter_names[index]; }
  /// On a GPU only.
  const store::StoredVariant& description() const { return description_; }

 private:
  enum class Step { none, traced, compiled, loaded };

  void advance(Step to, llvm::function_ref<void()> work);

  mutable std::mutex mutex_;
  std::atomic<Step> step_ = Step::none;
  std::string unfit_;
  /// If it is unfit only because it is Missing, the bundles' revision at the time.
  std::optional<unsigned> missing_from_;
  bool bundled_ = false;

  Device device_ = Device::cpu();
  codegen::Options options_;
  ir::Function function_;
  codegen::Effects effects_;
  store::StoredVariant description_;
  std::unique_ptr<cpu::Interpreter> interpreter_;
  std::unique_ptr<cuda::Module> module_;
};

}  // namespace tegula

#pragma once

#include <tegula/kernel.h>

#include <memory>
#include <string>

#include "dsl/ir/ir.h"
#include "runtime/cuda/driver.h"
#include "runtime/cuda/launch_plan.h"

namespace tegula::cuda {

/// Whether the kernel must be compiled with codegen::Options::sliced_grid.
bool needs_slices(Grid grid);

/// A kernel compiled for one GPU. It serves every context there.
class Module {
 public:
  Module(std::string name, LaunchPlan plan, std::string cubin)
      : name_(std::move(name)), plan_(std::move(plan)), cubin_(std::move(cubin)) {}

  /// Loads it in the current context now, since a load at the first launch might be timed with it.
  void load(int device);
  /// Throws Unfit if the GPU lacks the registers for it.
  void launch(Grid grid, ir::ArrayRef<ir::Cell> parameters, StreamHandle stream) const;

 private:
  std::string name_;
  LaunchPlan plan_;
  std::string cubin_;
  std::shared_ptr<void> library_;
  KernelHandle kernel_ = nullptr;
};

}  // namespace tegula::cuda

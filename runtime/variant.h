#pragma once

#include <memory>

#include "codegen/analysis/origins.h"
#include "runtime/binding.h"
#include "runtime/cpu/interpreter.h"
#include "runtime/cuda/module.h"

namespace tegula {

inline bool is_empty(Grid grid) { return grid.x == 0 || grid.y == 0 || grid.z == 0; }

/// A kernel made ready for one signature on one device, in three steps, of which the second may run on any thread.
class Variant {
 public:
  /// Traces.
  Variant(const Binding& binding, Device device, Grid grid);
  void compile();
  /// On a GPU, needs its context.
  void load();

  void launch(Grid grid, const Parameters& parameters, void* stream) const;

  const codegen::Effects& effects() const { return effects_; }
  const std::string& parameter_name(std::size_t index) const { return function_.parameter_names[index]; }

  /// What tells this variant from the kernel's others.
  static Key key(const Binding& binding, Device device, Grid grid);

 private:
  Device device_;
  codegen::Options options_;
  ir::Function function_;
  codegen::Effects effects_;
  std::unique_ptr<cpu::Interpreter> interpreter_;
  std::unique_ptr<cuda::Module> module_;
};

}  // namespace tegula

#include "runtime/variant.h"

namespace tegula {

Variant::Variant(const Binding& binding, Device device, Grid grid)
    : device_(device),
      options_(binding.options(device.properties().architecture)),
      function_(binding.trace()),
      effects_(codegen::find_effects(function_, codegen::find_origins(function_))) {
  options_.sliced_grid = cuda::needs_slices(grid);
}

void Variant::compile() {
  if (device_.is_cpu()) {
    interpreter_ = std::make_unique<cpu::Interpreter>(function_);
  } else {
    module_ = std::make_unique<cuda::Module>(codegen::lower(function_, options_), options_.architecture);
  }
}

void Variant::load() {
  if (module_) module_->load(device_.index());
}

void Variant::launch(Grid grid, const Parameters& parameters, void* stream) const {
  if (is_empty(grid)) return;
  module_ ? module_->launch(grid, parameters.cells, stream) : interpreter_->run(grid, parameters);
}

Key Variant::key(const Binding& binding, Device device, Grid grid) {
  Key key;
  key.push_back(static_cast<char>(device.index()));
  key.push_back(!device.is_cpu() && cuda::needs_slices(grid) ? 1 : 0);
  binding.add_variant_key(key, !device.is_cpu());
  return key;
}

}  // namespace tegula

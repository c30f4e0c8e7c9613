#include "runtime/variant.h"

#include "runtime/cubins.h"
#include "runtime/events.h"
#include "runtime/keys.h"
#include "runtime/store/bundles.h"

namespace tegula {

void Variant::advance(Step to, llvm::function_ref<void()> work) {
  if (step_ >= to) return;
  const std::lock_guard lock(mutex_);
  if (static_cast<int>(step_.load()) + 1 != static_cast<int>(to)) return;
  const unsigned revision = store::revision();
  if (!unfit_.empty() && missing_from_.value_or(revision) == revision) return;
  try {
    work();
    step_ = to;
    unfit_.clear();
    missing_from_.reset();
  } catch (const Unfit& reason) {
    unfit_ = reason.what();
    missing_from_ = dynamic_cast<const Missing*>(&reason) ? std::optional(revision) : std::nullopt;
  }
}

void Variant::trace(const Binding& binding, Device device, Grid grid) {
  advance(Step::traced, [&] {
    device_ = device;
    options_ = binding.options(device.properties().architecture);
    options_.sliced_grid = cuda::needs_slices(grid);
    function_ = binding.trace();
    effects_ = codegen::find_effects(function_, codegen::find_origins(function_));
    if (!device.is_cpu()) description_ = describe_variant(function_, options_, describe_signature(binding));
  });
}

void Variant::compile() {
  advance(Step::compiled, [&] {
    if (device_.is_cpu()) {
      interpreter_ = std::make_unique<cpu::Interpreter>(function_);
      return;
    }
    const store::StoredVariant* bundled = store::find_bundled(description_);
    store::StoredVariant found = bundled ? *bundled : find_or_compile(function_, options_, description_);
    module_ = std::make_unique<cuda::Module>(function_.name, std::move(found.plan), std::move(found.cubin));
    bundled_ = bundled != nullptr;
    if (bundled) announce({Event::Kind::loaded, found.kernel, found.signature});
  });
}

void Variant::load() {
  advance(Step::loaded, [&] {
    if (module_) module_->load(device_.index());
  });
}

std::string Variant::unfit() const {
  const std::lock_guard lock(mutex_);
  return unfit_;
}

bool Variant::depends_on_bundles() const {
  const std::lock_guard lock(mutex_);
  return bundled_ || missing_from_;
}

void Variant::launch(Grid grid, const Parameters& parameters, void* stream) const {
  module_ ? module_->launch(grid, parameters.cells, stream) : interpreter_->run(grid, parameters);
}

}  // namespace tegula

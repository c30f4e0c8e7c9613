#include "runtime/tuning/snapshot.h"

namespace tegula {

using cuda::address_of;

Snapshot::Snapshot(const Launch& launch, const Candidates& candidates) : queue_(launch.queue) {
  const Interface& kernel = launch.request.interface;
  for (const Candidate& candidate : candidates) {
    if (!candidate.fits()) continue;
    note_writes(kernel, candidate);
    candidate.for_each_zeroed([&](std::size_t slot, const Argument& array) { save(kernel.names[slot], array); });
  }
  for (Saved& saved : saved_) {
    saved.copy = Array(saved.view.dtype(), {saved.view.size()}, queue_.device);
    queue_.copy(saved.copy.data(), saved.view.data(), saved.view.bytes());
  }
}

void Snapshot::restore() const {
  for (const Saved& saved : saved_) queue_.copy(saved.view.data(), saved.copy.data(), saved.view.bytes());
}

void Snapshot::finish() const {
  restore();
  queue_.wait();
}

void Snapshot::save(const std::string& name, const Argument& view) {
  const auto covers = [&](const Saved& saved) {
    return saved.view.data() == view.data() && saved.view.bytes() >= bytes_of(view);
  };
  if (view.size() == 0 || llvm::any_of(saved_, covers)) return;
  const auto size = static_cast<std::int64_t>(view.size());
  saved_.push_back({name, View(view.data(), view.dtype().element_ty(), {size}, queue_.device)});
}

void Snapshot::note_writes(const Interface& kernel, const Candidate& candidate) {
  const Variant& variant = candidate.variant();
  const codegen::Effects& effects = variant.effects();
  const ir::ArrayRef<Argument> arguments = candidate.binding().parameters().arguments;
  if (effects.unknown.writes) {
    kernel.refuse(
        "cannot tune: it writes through a pointer made from an integer, which tuning could not undo. Derive "
        "the pointer from an argument, or give the tuned names values at the launch");
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (!effects.parameters[i].writes) continue;
    if (arguments[i].device()) {
      save(variant.parameter_name(i), arguments[i]);
      continue;
    }
    if (kernel.definition.tuning.check) {
      kernel.refuse("cannot check the configs: '{}' is a raw pointer, which has no length. Pass a View or an Array",
                    variant.parameter_name(i));
    }
    // A raw pointer that is only written ends as the winner leaves it. But it may be read under another name.
    bool is_read = effects.unknown.reads;
    for (std::size_t j = 0; j < arguments.size(); ++j) {
      const cuda::Address distance = address_of(arguments[i].data()) - address_of(arguments[j].data());
      if (!effects.parameters[j].reads) continue;
      if (arguments[j].device() && distance < bytes_of(arguments[j])) save(variant.parameter_name(j), arguments[j]);
      is_read |= !arguments[j].device() && distance == 0;
    }
    if (!is_read) continue;
    kernel.refuse(
        "cannot tune: '{}' is a raw pointer to memory that may be both read and written, and without a length "
        "it cannot be restored between runs. Pass a View or an Array",
        variant.parameter_name(i));
  }
}

}  // namespace tegula

#include "runtime/tuning/snapshot.h"

namespace tegula {

using cuda::address_of;

namespace {

/// A copy keeps its original's address modulo this, so that whatever was aligned still is.
constexpr std::size_t kept_alignment = 256;

/// Whether the candidate reaches these elements only through views that start with them and end no later.
bool can_move(const View& elements, const Candidate& candidate) {
  const auto stands_in_the_way = [&](const Argument& other) {
    if (other.kind() != Argument::Kind::pointer) return false;
    const cuda::Address ahead = address_of(other.data()) - address_of(elements.data());
    if (!other.device()) return ahead < elements.bytes();
    return ahead == 0 ? bytes_of(other) > elements.bytes() : ahead < elements.bytes() || -ahead < bytes_of(other);
  };
  return !candidate.variant().effects().unknown.reads &&
         llvm::none_of(candidate.binding().parameters().arguments, stands_in_the_way);
}

}  // namespace

Snapshot::Snapshot(const Launch& launch, const Candidates& candidates) : queue_(launch.queue) {
  const Interface& kernel = launch.request.interface;
  for (const Candidate& candidate : candidates) {
    if (!candidate.fits()) continue;
    note_writes(kernel, candidate);
    candidate.for_each_zeroed([&](std::size_t slot, const Argument& array) { save(kernel.names[slot], array); });
  }
  for (Saved& saved : saved_) {
    const auto allows_move = [&](const Candidate& each) { return !each.fits() || can_move(saved.original, each); };
    if (llvm::all_of(candidates, allows_move)) saved.working = room_for(kernel, saved);
    // Others may write to the original meanwhile, and a check needs the same start for every run.
    if (saved.is_in_place() || kernel.definition.tuning.check) {
      saved.initial = room_for(kernel, saved);
      queue_.copy(saved.initial.data(), saved.original.data(), saved.original.bytes());
    }
  }
}

void Snapshot::restore() const {
  for (const Saved& saved : saved_) queue_.copy(saved.working.data(), saved.initial.data(), saved.initial.bytes());
}

void Snapshot::run(const Candidate& candidate) const {
  candidate.for_each_zeroed(
      [&](std::size_t, const Argument& array) { queue_.fill_with_zeros(place_of(array), bytes_of(array)); });
  Parameters parameters = candidate.binding().parameters();
  std::deque<View> views;
  for (auto [argument, cell] : llvm::zip(parameters.arguments, parameters.cells)) {
    if (!argument.device()) continue;
    const Shape shape(argument.shape().begin(), argument.shape().end());
    argument = views.emplace_back(place_of(argument), argument.dtype().element_ty(), shape, queue_.device);
    cell = address_of(argument.data());
  }
  candidate.launch(parameters);
}

void Snapshot::finish() const {
  for (const Saved& saved : saved_) {
    if (saved.is_in_place()) queue_.copy(saved.original.data(), saved.initial.data(), saved.initial.bytes());
  }
  queue_.wait();
}

View Snapshot::room_for(const Interface& kernel, const Saved& saved) try {
  const View& view = saved.original;
  const auto room = static_cast<std::int64_t>(view.bytes() + kept_alignment);
  auto* const start = static_cast<char*>(copies_.emplace_back(uint8, Shape{room}, queue_.device).data());
  char* const data = start + (address_of(view.data()) - address_of(start)) % kept_alignment;
  return {data, view.dtype(), {view.size()}, queue_.device};
} catch (const Error& error) {
  kernel.refuse(
      "cannot tune without a copy of '{}': {}. Free some memory, or give the tuned names values at the launch",
      saved.name, error.what());
}

void* Snapshot::place_of(const Argument& view) const {
  const auto found = llvm::find_if(saved_, [&](const Saved& saved) { return saved.original.data() == view.data(); });
  return found == saved_.end() ? view.data() : found->working.data();
}

void Snapshot::save(const std::string& name, const Argument& view) {
  const auto starts_alike = [&](const Saved& saved) { return saved.original.data() == view.data(); };
  const auto covers = [&](const Saved& saved) {
    return starts_alike(saved) && saved.original.bytes() >= bytes_of(view);
  };
  if (view.size() == 0 || llvm::any_of(saved_, covers)) return;
  llvm::erase_if(saved_, starts_alike);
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

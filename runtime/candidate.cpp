#include "runtime/candidate.h"

#include "runtime/keys.h"

namespace tegula {
namespace {

Variant& find_variant(const Launch& launch, const Binding& binding, Grid grid) {
  Key key;
  key.push_back(!launch.queue.device.is_cpu() && cuda::needs_slices(grid) ? 1 : 0);
  add_variant_key(key, binding, launch.queue.device);
  return launch.variants[key];
}

}  // namespace

Candidate::Candidate(const Launch& launch, std::size_t config)
    : launch_(launch),
      index_(config),
      binding_(launch.request, config),
      grid_(binding_.grid(launch.grid)),
      variant_(find_variant(launch, binding_, grid_)) {}

bool Candidate::trace() const {
  variant_.trace(binding_, launch_.queue.device, grid_);
  return variant_.is_traced();
}

bool Candidate::prepare() {
  while (!variant_.is_ready() && unfit.empty()) {
    trace();
    variant_.compile();
    variant_.load();
    unfit = variant_.unfit();
  }
  return fits();
}

void Candidate::for_each_zeroed(llvm::function_ref<void(std::size_t, const Argument&)> visit) const {
  const Interface& kernel = launch_.request.interface;
  for (const std::size_t slot : kernel.zeroed[index_]) {
    const Argument& array = *binding_.slots()[slot];
    if (array.is_none()) continue;
    if (array.kind() != Argument::Kind::pointer || !array.device()) {
      kernel.refuse("'{}' is to be filled with zeros, so it must be a View or an Array", kernel.names[slot]);
    }
    if (array.size() > 0) visit(slot, array);
  }
}

void Candidate::run() const {
  const Queue& queue = launch_.queue;
  for_each_zeroed([&](std::size_t, const Argument& array) { queue.fill_with_zeros(array.data(), bytes_of(array)); });
  launch(binding_.parameters());
}

void Candidate::launch(const Parameters& parameters) const {
  if (!is_empty()) variant_.launch(grid_, parameters, launch_.queue.stream);
}

bool Candidate::attempt(llvm::function_ref<void()> work) {
  try {
    if (fits()) work();
  } catch (const Unfit& reason) {
    unfit = reason.what();
  }
  return fits();
}

}  // namespace tegula

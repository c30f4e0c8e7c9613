#include "runtime/tuning/check.h"

#include <cmath>

namespace tegula {
namespace {

/// One array's elements, on the host.
struct Output {
  DType dtype;
  std::string bytes;

  std::size_t size() const { return bytes.size() / dtype.itemsize(); }
  ir::Cell cell(std::size_t index) const {
    ir::Cell bits = 0;
    std::memcpy(&bits, &bytes[index * dtype.itemsize()], dtype.itemsize());
    return dtype.is_int_signed() ? ir::wrap(bits, dtype) : bits;
  }
  double real(std::size_t index) const { return ir::to_real(cell(index), dtype); }
};

std::vector<Output> run_and_fetch(const Queue& queue, const Candidate& candidate, const Snapshot& snapshot) {
  snapshot.restore();
  snapshot.run(candidate);
  std::vector<Output> outputs;
  for (const Snapshot::Saved& saved : snapshot.saved()) {
    outputs.push_back({saved.working.dtype(), std::string(saved.working.bytes(), '\0')});
    queue.copy(outputs.back().bytes.data(), saved.working.data(), saved.working.bytes());
    queue.wait();
  }
  return outputs;
}

double largest_magnitude(const Output& output) {
  double largest = 0;
  for (std::size_t i = 0; i < output.size(); ++i) {
    if (const double real = output.real(i); std::isfinite(real)) largest = std::max(largest, std::abs(real));
  }
  return largest;
}

std::optional<std::size_t> find_difference(const Output& expected, const Output& actual, double tolerance) {
  if (expected.bytes == actual.bytes) return std::nullopt;
  const double allowed = expected.dtype.is_floating() ? tolerance * largest_magnitude(expected) : 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (expected.cell(i) == actual.cell(i)) continue;
    if (!expected.dtype.is_floating()) return i;
    const double a = expected.real(i), b = actual.real(i);
    if (!(std::abs(a - b) <= allowed || (std::isnan(a) && std::isnan(b)))) return i;
  }
  return std::nullopt;
}

}  // namespace

void check_agreement(const Launch& launch, Candidates& candidates, const Snapshot& snapshot) {
  const Interface& kernel = launch.request.interface;
  const Candidate* first = nullptr;
  std::vector<Output> expected;
  for (Candidate& candidate : candidates) {
    std::vector<Output> outputs;
    if (!candidate.attempt([&] { outputs = run_and_fetch(launch.queue, candidate, snapshot); })) continue;
    if (!first) {
      first = &candidate;
      expected = std::move(outputs);
      continue;
    }
    for (auto [saved, a, b] : llvm::zip(snapshot.saved(), expected, outputs)) {
      const std::optional<std::size_t> at = find_difference(a, b, *kernel.definition.tuning.check);
      if (!at) continue;
      kernel.refuse("the configs disagree: element {} of '{}' is {} under {{{}}}, and {} under {{{}}}", *at, saved.name,
                    ir::decode(a.cell(*at), a.dtype), first->config(), ir::decode(b.cell(*at), b.dtype),
                    candidate.config());
    }
  }
}

}  // namespace tegula

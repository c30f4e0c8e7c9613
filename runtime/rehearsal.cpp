#include "runtime/rehearsal.h"

#include "runtime/parallel.h"

namespace tegula {
namespace {

thread_local Rehearsal* current = nullptr;

}  // namespace

Rehearsal::Rehearsal() { current = this; }

Rehearsal::~Rehearsal() { current = nullptr; }

Rehearsal* Rehearsal::active() { return current; }

void Rehearsal::add(const Candidate& candidate) {
  if (!candidate.is_empty() && candidate.trace()) variants_.insert(&candidate.variant());
}

void Rehearsal::compile() const {
  in_parallel(variants_.size(), [&](std::size_t i) { variants_[i]->compile(); });
}

void warm_up(const std::function<void()>& launches) {
  if (!Rehearsal::active()) {
    Rehearsal rehearsal;
    launches();
    rehearsal.compile();
  }
  launches();
}

}  // namespace tegula

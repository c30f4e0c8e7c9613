#include "tests/emulator/control.h"

#include "tests/emulator/state.h"

namespace tegula::emulator {
namespace {

/// The state, locked until the end of the expression.
class Locked {
 public:
  State* operator->() const { return &state(); }

 private:
  std::lock_guard<std::mutex> lock_{state().mutex};
};

Counters counters() {
  const Locked locked;
  locked->counters.live_allocations = 0;
  for (const Gpu& gpu : locked->gpus) locked->counters.live_allocations += gpu.memory.live_allocations();
  return locked->counters;
}

void reset() {
  const Locked locked;
  locked->counters = {};
  locked->settings = {};
}

void set_capturing(void* stream, bool capturing) {
  const Locked locked;
  locked->settings.captured_stream = capturing ? stream : nullptr;
  locked->settings.capturing_thread = std::this_thread::get_id();
}

void hurry_compiles() {
  const Locked locked;
  ++locked->hurries;
  locked->hurried.notify_all();
}

void* create_context_on(int device) { return Locked()->contexts.create({device}); }

void fail_launches(int count, int status) {
  const Locked locked;
  locked->settings.launches_to_fail = count;
  locked->settings.launch_status = status;
}

constexpr Control control{
    .counters = counters,
    .reset = reset,
    .set_capturing = set_capturing,
    .set_count_only = [](bool on) { Locked()->settings.count_only = on; },
    .fail_launches = fail_launches,
    .fail_compiles = [](int count) { Locked()->settings.compiles_to_fail = count; },
    .set_compile_delay = [](int milliseconds) { Locked()->settings.compile_delay_milliseconds = milliseconds; },
    .hurry_compiles = hurry_compiles,
    .set_seed = [](unsigned seed) { Locked()->settings.seed = seed; },
    .create_context = [] { return create_context_on(0); },
    .create_context_on = create_context_on,
};

}  // namespace

}  // namespace tegula::emulator

[[gnu::visibility("default")]] const tegula::emulator::Control* tegula_emulator_control() {
  return &tegula::emulator::control;
}

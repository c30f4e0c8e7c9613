#include "tests/emulator/control.h"

#include <cstdlib>

#include "tests/emulator/gpu.h"

namespace tegula::emulator {
namespace {

/// The GPU, locked until the end of the expression.
class Locked {
 public:
  Gpu* operator->() const { return &gpu(); }

 private:
  std::lock_guard<std::mutex> lock_{gpu().mutex};
};

Counters counters() {
  const Locked locked;
  locked->counters.live_allocations = locked->memory.live_allocations();
  return locked->counters;
}

void reset() {
  const Locked locked;
  locked->counters = {};
  locked->settings = {};
}

void fail_launches(int count, int status) {
  const Locked locked;
  locked->settings.launches_to_fail = count;
  locked->settings.launch_status = status;
}

constexpr Control control{
    .counters = counters,
    .reset = reset,
    .set_capturing = [](void* stream, bool on) { Locked()->settings.captured_stream = on ? stream : nullptr; },
    .set_count_only = [](bool on) { Locked()->settings.count_only = on; },
    .fail_launches = fail_launches,
    .fail_compiles = [](int count) { Locked()->settings.compiles_to_fail = count; },
    .set_compile_delay = [](int milliseconds) { Locked()->settings.compile_delay_milliseconds = milliseconds; },
    .set_seed = [](unsigned seed) { Locked()->settings.seed = seed; },
    .create_context = []() -> void* { return Locked()->contexts.create({}); },
};

}  // namespace

unsigned Settings::default_seed() {
  const char* text = std::getenv("TEGULA_EMULATOR_SEED");
  return text ? std::strtoul(text, nullptr, 10) : 0;
}

Gpu& gpu() {
  static auto& instance = *new Gpu;  // Never destroyed: static objects free their memory at exit.
  return instance;
}

}  // namespace tegula::emulator

[[gnu::visibility("default")]] const tegula::emulator::Control* tegula_emulator_control() {
  return &tegula::emulator::control;
}

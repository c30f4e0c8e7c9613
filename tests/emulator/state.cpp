#include "tests/emulator/state.h"

#include <cstdlib>
#include <sstream>

namespace tegula::emulator {

unsigned Settings::default_seed() {
  const char* text = std::getenv("TEGULA_EMULATOR_SEED");
  return text ? std::strtoul(text, nullptr, 10) : 0;
}

unsigned Gpu::max_shared_bytes() const {
  if (architecture < 80) return 64 << 10;
  if (architecture == 80 || architecture == 87) return 163 << 10;
  return architecture < 90 || architecture >= 120 ? 99 << 10 : 227 << 10;
}

State::State() {
  const char* setting = std::getenv("TEGULA_EMULATOR_GPUS");
  std::istringstream list(setting ? setting : "90");
  for (std::string entry; std::getline(list, entry, ',');) {
    const std::size_t colon = entry.find(':');
    gpus.push_back({std::atoi(entry.c_str()), colon == std::string::npos ? "Tegula emulator" : entry.substr(colon + 1),
                    contexts.create({static_cast<int>(gpus.size())})});
  }
}

Gpu& State::gpu(int device) {
  if (device < 0 || device >= std::ssize(gpus)) throw Failure(Code::invalid_device, "invalid device ordinal");
  return gpus[device];
}

GlobalMemory* State::memory_at(std::uintptr_t address) {
  for (Gpu& each : gpus) {
    if (each.memory.is_device_address(address)) return &each.memory;
  }
  return nullptr;
}

State& state() {
  static auto& instance = *new State;  // Never destroyed: static objects free their memory at exit.
  return instance;
}

}  // namespace tegula::emulator

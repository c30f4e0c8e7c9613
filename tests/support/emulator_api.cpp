#include "tests/support/emulator_api.h"

#include <dlfcn.h>

#include <stdexcept>
#include <string>

#include "tests/support/backend.h"

namespace tegula::test {
namespace {

template <class F>
F* emulator_symbol(const char* name) {
  static void* const library = dlopen(TEGULA_EMULATOR_LIBRARY, RTLD_NOW | RTLD_LOCAL);
  void* symbol = library ? dlsym(library, name) : nullptr;
  if (!symbol) throw std::runtime_error(std::string("cannot find ") + name + " in " TEGULA_EMULATOR_LIBRARY);
  return reinterpret_cast<F*>(symbol);
}

template <class F>
void find_in_driver(const char* name, F*& function) {
  void* address = nullptr;
  emulator_symbol<cuda::GetProcAddress>("cuGetProcAddress_v2")(name, &address, cuda::api_version, 0, nullptr);
  function = reinterpret_cast<F*>(address);
}

template <class F>
void find_in_nvrtc(const char* name, F*& function) {
  function = emulator_symbol<F>(name);
}

}  // namespace

const emulator::Control& emulator() {
  static const auto* const control = emulator_symbol<decltype(tegula_emulator_control)>("tegula_emulator_control")();
  return *control;
}

const cuda::EmulatorApi& emulator_api() {
  static const cuda::EmulatorApi api = [] {
    cuda::EmulatorApi found{};
#define TEGULA_FROM_DRIVER(name, ...) find_in_driver(#name, found.name);
#define TEGULA_FROM_NVRTC(name, ...) find_in_nvrtc(#name, found.name);
    TEGULA_DRIVER_FUNCTIONS(TEGULA_FROM_DRIVER)
    TEGULA_NVRTC_FUNCTIONS(TEGULA_FROM_NVRTC)
    found.cuInit(0);
    return found;
  }();
  return api;
}

}  // namespace tegula::test

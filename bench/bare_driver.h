// The CUDA driver without Tegula, for a baseline. It is opened at run time, so that building needs no toolkit.
#pragma once

#include <dlfcn.h>

#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>

namespace bench::bare {

/// A function of the driver, as it was in CUDA 12.0. A call throws if it fails.
template <class... P>
class Function {
 public:
  explicit Function(const char* name) : name_(name) {
    const char* chosen = std::getenv("TEGULA_CUDA_DRIVER");
    void* library = dlopen(chosen && *chosen ? chosen : "libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    void* symbol = library ? dlsym(library, "cuGetProcAddress_v2") : nullptr;
    if (!symbol) throw std::runtime_error(std::string("the CUDA driver was not found: ") + dlerror());
    const auto look_up = reinterpret_cast<int (*)(const char*, void**, int, std::uint64_t, int*)>(symbol);
    check(look_up(name, &address_, 12000, 0, nullptr));
  }

  void operator()(P... arguments) const { check(reinterpret_cast<int (*)(P...)>(address_)(arguments...)); }

 private:
  void check(int status) const {
    if (status != 0) throw std::runtime_error(std::string(name_) + " failed with CUDA error " + std::to_string(status));
  }

  const char* name_;
  void* address_ = nullptr;
};

inline void start_driver() { Function<unsigned>("cuInit")(0); }

/// Makes the first GPU's primary context current, as the CUDA runtime would.
inline void enter_context() {
  void* context = nullptr;
  Function<void**, int>("cuDevicePrimaryCtxRetain")(&context, 0);
  Function<void*>("cuCtxPushCurrent")(context);
}

inline void leave_context() {
  void* context = nullptr;
  Function<void**>("cuCtxPopCurrent")(&context);
}

/// The kernel of this name in a cubin, in the current context.
inline void* load_function(const std::string& cubin, const char* symbol) {
  void* library = nullptr;
  void* kernel = nullptr;
  void* function = nullptr;
  Function<void**, const void*, void*, void**, unsigned, void*, void**, unsigned>("cuLibraryLoadData")(
      &library, cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0);
  Function<void**, void*, const char*>("cuLibraryGetKernel")(&kernel, library, symbol);
  Function<void**, void*>("cuKernelGetFunction")(&function, kernel);
  return function;
}

/// cuLaunchKernel.
using Launch =
    Function<void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void*, void**, void**>;

}  // namespace bench::bare

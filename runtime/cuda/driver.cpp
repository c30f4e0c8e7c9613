#include "runtime/cuda/driver.h"

#include <array>

#include "runtime/cuda/shared_library.h"

namespace tegula::cuda {
namespace {

Gpu describe(const Driver& api, int device) {
  const auto attribute = [&](DeviceAttribute which) {
    int value = 0;
    api.check(api.cuDeviceGetAttribute(&value, which, device), "querying a GPU");
    return value;
  };
  std::array<char, 256> name{};
  std::size_t bytes = 0;
  api.check(api.cuDeviceGetName(name.data(), name.size(), device), "querying a GPU");
  api.check(api.cuDeviceTotalMem(&bytes, device), "querying a GPU");
  return {{name.data(), attribute(DeviceAttribute::multiprocessors), bytes,
           10 * attribute(DeviceAttribute::major) + attribute(DeviceAttribute::minor)},
          static_cast<std::size_t>(attribute(DeviceAttribute::l2_bytes))};
}

Driver load() {
  constexpr std::string_view what = "the CUDA driver";
  void* library = open_library(what, "TEGULA_CUDA_DRIVER", {"libcuda.so.1"});
  auto* const look_up = find_symbol<GetProcAddress>(library, what, "cuGetProcAddress_v2");
  const auto resolve = [&]<class Function>(Function*& function, const char* name) {
    void* found = nullptr;
    if (look_up(name, &found, api_version, 0, nullptr) != success || !found) fail("{} does not provide {}", what, name);
    function = reinterpret_cast<Function*>(found);
  };
  Driver api;
#define TEGULA_RESOLVE(name, ...) resolve(api.name, #name);
  TEGULA_DRIVER_FUNCTIONS(TEGULA_RESOLVE)
#undef TEGULA_RESOLVE

  int count = 0;
  api.check(api.cuInit(0), "starting the CUDA driver");
  api.check(api.cuDeviceGetCount(&count), "counting the GPUs");
  if (count == 0) fail("{} shows no GPU", what);
  for (int device = 0; device < count; ++device) api.gpus.push_back(describe(api, device));
  return api;
}

const Loaded<Driver>& loaded() {
  static const Loaded<Driver> only(load);
  return only;
}

}  // namespace

void Driver::check(Status status, std::string_view doing) const {
  if (status == success) return;
  const char* text = nullptr;
  cuGetErrorString(status, &text);
  const char* hint = ". A kernel in debug mode failed a check, and said which on standard output";
  fail("{} failed: {} (CUDA error {}){}", doing, text ? text : "unknown error", status,
       status == assertion_failed ? hint : "");
}

bool has_gpu() { return static_cast<bool>(loaded()); }

const Driver& driver() { return *loaded(); }

}  // namespace tegula::cuda

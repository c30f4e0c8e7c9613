// The driver as the runtime sees it: one symbol, which gives functions that return a status.
#include <string>
#include <string_view>
#include <type_traits>

#include "tests/emulator/driver.h"
#include "tests/emulator/state.h"

namespace tegula::emulator {
namespace {

thread_local Status last_status = cuda::success;
thread_local std::string last_message;

template <auto function, bool needs_init, class... P>
Status guarded(P... arguments) {
  const std::lock_guard lock(state().mutex);
  try {
    if (needs_init && !state().initialized) throw Failure(Code::not_initialized, "cuInit has not been called");
    function(arguments...);
    return cuda::success;
  } catch (const Failure& failure) {
    last_message = failure.what();
    return last_status = static_cast<Status>(failure.code);
  }
}

template <auto function, bool needs_init, class... P>
void* entry_point(void (*)(P...)) {
  return reinterpret_cast<void*>(&guarded<function, needs_init, P...>);
}

constexpr bool needs_init(std::string_view name) { return name != "cuInit" && name != "cuGetErrorString"; }

void* find_entry_point(std::string_view wanted) {
#define TEGULA_FIND(name, ...) \
  if (wanted == #name) return entry_point<name, needs_init(#name)>(name);
  TEGULA_DRIVER_FUNCTIONS(TEGULA_FIND)
#undef TEGULA_FIND
  return nullptr;
}

}  // namespace

void cuGetErrorString(Status status, const char** text) {
  *text = status == cuda::success ? "no error" : status == last_status ? last_message.c_str() : "an earlier error";
}

}  // namespace tegula::emulator

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] int cuGetProcAddress_v2(const char* name, void** function, int version,
                                                                  std::uint64_t, int* found) {
  using namespace tegula;
  // Other versions give some of these functions other signatures.
  *function = version == cuda::api_version ? emulator::find_entry_point(name) : nullptr;
  if (found) *found = *function ? 0 : 1;
  return *function ? cuda::success : static_cast<int>(emulator::Code::not_found);
}

static_assert(std::is_same_v<decltype(cuGetProcAddress_v2), tegula::cuda::GetProcAddress>);

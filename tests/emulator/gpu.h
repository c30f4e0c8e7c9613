#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "tests/emulator/control.h"
#include "tests/emulator/device/machine.h"
#include "tests/emulator/failure.h"
#include "tests/emulator/global_memory.h"

namespace tegula::emulator {

inline constexpr unsigned default_shared_bytes = 48 << 10;
inline constexpr unsigned max_shared_bytes = 227 << 10;

struct Context {};

struct Stream {
  Context* context;
};

struct Event {
  Context* context;
  /// When it was recorded, or -1.
  std::int64_t step = -1;
};

/// A library holds one kernel, and the same handle stands for both.
struct Library {
  std::shared_ptr<void> object;
  const CompiledKernel* kernel;
  unsigned allowed_shared_bytes = default_shared_bytes;
};

/// Objects that the driver hands out, so that a stale or foreign handle is an error and not a crash.
template <class T>
class Handles {
 public:
  T* create(T value) {
    auto object = std::make_unique<T>(std::move(value));
    T* handle = object.get();
    objects_.emplace(handle, std::move(object));
    return handle;
  }

  T& operator[](const void* handle) const {
    const auto found = objects_.find(handle);
    if (found == objects_.end()) throw Failure(Code::invalid_handle, "invalid resource handle");
    return *found->second;
  }

  void destroy(const void* handle) { objects_.erase(&(*this)[handle]); }

 private:
  std::map<const void*, std::unique_ptr<T>> objects_;
};

/// What tests set through Control.
struct Settings {
  void* captured_stream = nullptr;
  bool count_only = false;
  int launches_to_fail = 0;
  int launch_status = 0;
  int compiles_to_fail = 0;
  int compile_delay_milliseconds = 0;
  unsigned seed = default_seed();

  static unsigned default_seed();
};

/// All of the emulator's state. Work is done by the time that the call which asks for it returns.
struct Gpu {
  std::mutex mutex;
  bool initialized = false;
  GlobalMemory memory;
  Handles<Context> contexts;
  Context* primary_context = contexts.create({});
  Handles<Stream> streams;
  Handles<Event> events;
  Handles<Library> libraries;
  std::int64_t steps = 0;
  int running_compiles = 0;
  Counters counters{};
  Settings settings;
};

/// Lock its mutex first.
Gpu& gpu();

}  // namespace tegula::emulator

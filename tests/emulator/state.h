#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "tests/emulator/control.h"
#include "tests/emulator/device/machine.h"
#include "tests/emulator/failure.h"
#include "tests/emulator/global_memory.h"

namespace tegula::emulator {

inline constexpr unsigned default_shared_bytes = 48 << 10;

struct Context {
  int device;
};

struct Stream {
  Context* context;
  /// Whether it and the legacy stream wait for each other.
  bool blocking;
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
  /// What it was compiled for, or 0 if it suits any GPU.
  int architecture;
  /// For each GPU.
  std::vector<unsigned> allowed_shared_bytes;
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
  std::thread::id capturing_thread;
  bool count_only = false;
  int launches_to_fail = 0;
  int launch_status = 0;
  int compiles_to_fail = 0;
  int compile_delay_milliseconds = 0;
  unsigned seed = default_seed();

  static unsigned default_seed();
};

struct Gpu {
  unsigned max_shared_bytes() const;

  int architecture;
  std::string model;
  Context* primary_context;
  GlobalMemory memory{};
};

/// All of the emulator's state. Work is done by the time that the call which asks for it returns.
struct State {
  State();

  /// Fails if there is no such GPU.
  Gpu& gpu(int device);
  /// The memory of whichever GPU holds the address, or null for the host's.
  GlobalMemory* memory_at(std::uintptr_t address);

  std::mutex mutex;
  bool initialized = false;
  std::deque<Gpu> gpus;
  Handles<Context> contexts;
  Handles<Stream> streams;
  Handles<Event> events;
  Handles<Library> libraries;
  std::int64_t steps = 0;
  int running_compiles = 0;
  /// How often the compiles' delays have been cut short.
  int hurries = 0;
  std::condition_variable hurried;
  Counters counters{};
  Settings settings;
};

/// Lock its mutex first.
State& state();

}  // namespace tegula::emulator

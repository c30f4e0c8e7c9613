// What a test can see of the emulator and do to it. Reach it through `emulator()` in tests/support/backend.h.
//
// It has one GPU, of sm_90, unless TEGULA_EMULATOR_GPUS lists others when it is first used: "90,90:Another model,80".
#pragma once

#include <cstdint>

namespace tegula::emulator {

inline constexpr int multiprocessors = 4;
/// The programs that are alive at once. More than these cannot wait for one another.
inline constexpr int resident_programs = 16;
inline constexpr int l2_bytes = 4096;
inline constexpr std::uint64_t memory_bytes = std::uint64_t{1} << 30;

/// Events measure work instead of time: each switch to a thread and each access takes this long.
inline constexpr double milliseconds_per_step = 1e-3;

struct LaunchRecord {
  unsigned grid[3];
  unsigned threads;
  unsigned shared_bytes;
  void* stream;
  void* context;
  int device;
};

/// What has happened since the last reset.
struct Counters {
  int compiles;
  int peak_concurrent_compiles;
  int launches;
  int allocations;
  /// Not yet freed, whenever they were made.
  int live_allocations;
  /// Of a context, a stream or an event.
  int synchronizations;
  /// Calls that failed because of a capture, and would have spoilt a real one.
  int refusals_in_capture;
  /// In bytes, by one thread from or to global memory.
  int widest_load;
  int widest_store;
  /// Each counts once for all the threads that meet at it.
  std::int64_t barriers;
  std::int64_t shuffles;
  /// Each counts once for a warp.
  std::int64_t mmas;
  std::int64_t wgmmas;
  /// By one thread from global to shared memory.
  std::int64_t async_copies;
  /// By the tensor memory accelerator, in either direction.
  std::int64_t boxes;
  LaunchRecord last_launch;
};

struct Control {
  Counters (*counters)();
  /// Zeroes the counters and undoes every setting below. The harness calls it before each test.
  void (*reset)();
  /// Captures a stream from this thread, in global mode. Then the driver refuses what capture.h lists, and events on
  /// that stream. The captured work itself runs at once. One stream is captured at a time.
  void (*set_capturing)(void* stream, bool capturing);
  /// A launch is then checked and counted, but runs nothing and allocates nothing.
  void (*set_count_only)(bool count_only);
  /// The next `count` launches give `status` and do not run.
  void (*fail_launches)(int count, int status);
  void (*fail_compiles)(int count);
  /// Makes each compile last this much longer, so that parallel ones overlap even when their objects are cached.
  void (*set_compile_delay)(int milliseconds);
  /// Ends the delays of the compiles that have begun.
  void (*hurry_compiles)();
  /// Chooses the order of programs, warps and lanes. The default is TEGULA_EMULATOR_SEED, or 0.
  void (*set_seed)(unsigned seed);
  /// A context other than the primary one, as a caller may have, on the first GPU or on the one given.
  void* (*create_context)();
  void* (*create_context_on)(int device);
};

}  // namespace tegula::emulator

extern "C" const tegula::emulator::Control* tegula_emulator_control();

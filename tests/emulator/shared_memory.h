#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "tests/emulator/device/machine.h"

namespace tegula::emulator {

inline constexpr int warp_size = 32;
inline constexpr int max_threads = 1024;

/// One program's shared memory. Each byte remembers who last loaded, stored and updated it, so a race is found
/// whichever way the threads happened to run.
class SharedMemory {
 public:
  explicit SharedMemory(std::size_t bytes);

  unsigned char* data() { return reinterpret_cast<unsigned char*>(storage_.data()); }
  /// Makes it as a new program finds it.
  void clear();

  /// Fails on an access that is out of bounds, reads what was never written, or races with an earlier one.
  void check(const void* address, int bytes, Access access, int thread);

  void pass_program_barrier() { program_barrier_ = ++now_; }
  void pass_warp_barrier(int warp) { warp_barriers_[warp] = ++now_; }

 private:
  /// Time counts barriers. 0 is never.
  using Time = std::uint32_t;

  /// The accesses of one kind that no barrier separates: the last of them, and how far apart their threads are.
  struct Touch {
    enum class Spread : std::uint8_t { thread, warp, program };

    Time time = 0;
    std::int16_t thread = 0;
    Spread spread = Spread::thread;
  };

  struct History {
    Touch load, store, atomic;
  };

  struct alignas(16) Chunk {
    unsigned char bytes[16];
  };

  bool happens_before(Touch touch, int thread) const;
  void record(Touch& touch, int thread) const;

  std::vector<Chunk> storage_;
  std::vector<History> histories_;
  Time now_ = 1;
  Time program_barrier_ = 1;
  std::array<Time, max_threads / warp_size> warp_barriers_{};
};

}  // namespace tegula::emulator

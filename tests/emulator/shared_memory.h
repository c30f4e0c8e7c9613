#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tests/emulator/device/machine.h"

namespace tegula::emulator {

inline constexpr int warp_size = 32;
inline constexpr int max_threads = 1024;

/// The widest access, and the unit in which tensor cores read.
inline constexpr int chunk_bytes = 16;

constexpr bool is_store(Access access) {
  return access == Access::store || access == Access::scatter || access == Access::volatile_store;
}

/// Who makes an access: one thread, or the threads around it in a way that tells none of them apart.
struct Actor {
  enum class Spread : std::uint8_t { thread, warp, program };

  std::int16_t thread = 0;
  Spread spread = Spread::thread;
  bool is_tensor_core = false;
};

/// Time counts barriers and publications. 0 is never.
using Time = std::uint32_t;
/// By warp, the time before which its accesses are known to have happened.
using Knowledge = std::array<Time, max_threads / warp_size>;

/// The warps that have reached a named barrier or given a signal, a bit each, and what they knew.
struct Meeting {
  std::uint32_t warps = 0;
  Knowledge known{};
};

/// One program's shared memory. Each byte remembers who last loaded, stored and updated it, so a race is found
/// whichever way the threads happened to run. An access is named by its offset, and must be aligned.
class SharedMemory {
 public:
  explicit SharedMemory(std::size_t bytes);

  unsigned char* data() { return reinterpret_cast<unsigned char*>(storage_.data()); }
  bool holds(const void* address) const;
  /// Makes it as a new program finds it.
  void clear();

  /// Fails on an access that is out of bounds, reads what was never written, or races with an earlier one.
  /// Volatile accesses may race with each other and with atomics, so they count as atomics.
  void check(std::int64_t offset, int bytes, Access access, Actor actor);

  /// A copy is a store that lasts. Nothing may touch its bytes until it has landed.
  void start_copy(std::int64_t offset, int bytes, Actor actor);
  void land_copy(std::int64_t offset, int bytes);

  /// A wgmma's read of a chunk lasts too, and it sees an ordinary store only once its writer has published it.
  void start_product_read(std::int64_t offset, int thread);
  void finish_product_read(std::int64_t offset, int thread);
  void publish(int thread) { published_[thread] = ++now_; }

  void pass_program_barrier();
  void pass_warp_barrier(int warp) { warp_barriers_[warp] = ++now_; }

  void attend(Meeting& meeting, int warp);
  /// Gives what those who waited for it may `learn`, and makes it ready for the next.
  Knowledge close(Meeting& meeting);
  void learn(int warp, const Knowledge& known);

 private:
  /// The accesses of one kind that no barrier separates: the last of them, and how far apart their threads are.
  struct Touch {
    Time time = 0;
    Actor actor;
    std::uint32_t warps = 0;
  };

  enum class Source : std::uint8_t { thread, copy_in_flight, copy };

  struct History {
    Touch load, store, atomic;
    Source source = Source::thread;
    bool is_written = false;
  };

  /// Bytes that are accessed together share a history, so a chunk has 1, 2, 4, 8 or 16 of them.
  struct Chunk {
    std::vector<History> parts;
    int product_reads = 0;
  };

  struct alignas(1024) Page {
    unsigned char bytes[1024];
  };

  Chunk& chunk_at(std::int64_t offset, int bytes);
  std::span<History> histories_of(std::int64_t offset, int bytes);
  void refuse_hazards(const History& history, std::int64_t byte, Access access, Actor actor) const;
  bool happens_before(Touch touch, Actor actor) const;
  void record(Touch& touch, Actor actor) const;

  std::int64_t bytes_;
  std::vector<Page> storage_;
  std::vector<Chunk> chunks_;
  Time now_ = 1;
  Time program_barrier_ = 1;
  std::array<Time, max_threads / warp_size> warp_barriers_{};
  std::array<Knowledge, max_threads / warp_size> known_{};
  std::array<Time, max_threads> published_{};
  std::array<Time, max_threads> published_before_barrier_{};
};

}  // namespace tegula::emulator

#pragma once

#include <array>
#include <cstdint>
#include <exception>
#include <map>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "tests/emulator/control.h"
#include "tests/emulator/device/machine.h"
#include "tests/emulator/fiber.h"
#include "tests/emulator/in_flight.h"
#include "tests/emulator/shared_memory.h"

namespace tegula::emulator {

using Random = std::mt19937_64;
using Index3 = std::array<unsigned, 3>;

inline constexpr int warps_per_group = 4;

/// Why a thread is not running.
enum class Wait { turn, shuffle, warp_instruction, warp_barrier, program_barrier, named_barrier, signal, exited };

struct Thread {
  Fiber* fiber = nullptr;
  int id = 0;
  Wait wait = Wait::turn;
  /// The call in which it waits.
  const void* call = nullptr;
  Site site{};
  /// In a shuffle, what it offers and then what it gets.
  Bits value = 0;
  unsigned source_lane = 0;
  /// At a named barrier, its name and its threads.
  std::pair<int, int> barrier{};
  /// What it has said at the last two barriers that count votes, by turns.
  std::array<bool, 2> votes{};
  unsigned votes_cast = 0;
  /// Its part in an instruction of its warp, until that is done.
  const Fragments* fragments = nullptr;
  InFlight<Copy> copies{};
  std::vector<Store> stores{};
};

/// One block of threads. A thread runs alone until it needs the others, a warp until it needs the other warps, and a
/// program until it may need another. So code that lacks a barrier meets the worst order that a GPU could choose.
class Program {
 public:
  Program(std::span<Fiber* const> fibers, std::size_t shared_bytes, Counters& counters);

  /// Begins anew as the program at this place in the grid, with every thread about to run `task`.
  void start(Index3 index, void (*task)());
  /// Runs until a thread gives way or all have exited. Fails on a divergent barrier or shuffle.
  void run(Random& random);
  bool finished() const { return runnable_warps_.empty(); }

  Index3 index() const { return index_; }
  int threads() const { return static_cast<int>(threads_.size()); }
  SharedMemory& shared_memory() { return shared_memory_; }
  std::span<Thread> lanes_of(int warp);
  Products& products_of(int warp) { return products_[warp]; }

  // These are for the thread that is running.
  Thread& running() { return *running_; }
  /// Returns once the wait is over.
  void wait(Wait wait, const void* call = nullptr, Site site = {});
  /// Makes `run` throw.
  void abandon(std::exception_ptr failure);
  /// Lets the warps that wait for signals look again.
  void wake_signalled();

  /// By offset in shared memory.
  std::map<std::int64_t, Signal> signals;

 private:
  /// Whether the warp must wait for other warps or has ended, rather than giving way.
  bool run_warp(int warp, Random& random);
  void run_lanes(std::span<Thread> lanes, Random& random);
  void exchange(std::span<Thread> lanes);
  void release_warps();
  void release_warp(int warp);
  void reach_named_barrier(int warp);
  void check_warp_groups() const;

  std::vector<Thread> threads_;
  std::vector<Products> products_;
  SharedMemory shared_memory_;
  Counters& counters_;
  Index3 index_{};
  bool begun_ = false;
  std::map<int, Meeting> meetings_;  // by the name of their barrier
  std::vector<int> runnable_warps_;  // the last one runs next
  Thread* running_ = nullptr;
  std::exception_ptr failure_;
};

/// "program (1, 0, 0)".
std::string to_string(const Program& program);

}  // namespace tegula::emulator

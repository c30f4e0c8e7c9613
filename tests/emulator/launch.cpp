// Shares the host's thread among a grid's programs, and answers the calls that their threads make.
#include "tests/emulator/launch.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <vector>

#include "runtime/cpu/libdevice.h"
#include "tests/emulator/copiers.h"
#include "tests/emulator/failure.h"
#include "tests/emulator/numbers.h"
#include "tests/emulator/program.h"
#include "tests/emulator/running.h"
#include "tests/emulator/tensor_cores.h"

namespace tegula::emulator {
namespace {

/// The thread may be spinning until another one writes, or may just have told another one to go ahead.
void give_way() { wait(Wait::turn); }

void check_shared(const void* address, int bytes, Access access, Site at) {
  ++steps;
  checked(at, [&] { program->shared_memory().check(shared_offset(address, bytes), bytes, access, running_actor()); });
}

void check(Space space, const void* address, int bytes, Access access, Site at) {
  const bool is_shared = space == Space::either ? program->shared_memory().holds(address) : space == Space::shared;
  if (access == Access::volatile_load) give_way();
  is_shared ? check_shared(address, bytes, access, at) : check_global(address, bytes, access, at);
}

Bits atomic(Space space, const char* operation, void* address, int bytes, Bits value, Bits expected, Site at) {
  check(space, address, bytes, Access::atomic, at);
  Bits old = 0;
  std::memcpy(&old, address, bytes);
  checked(at, [&] {
    const Bits result = atomic_result(operation, bytes, old, value, expected);
    std::memcpy(address, &result, bytes);
  });
  give_way();
  return old;
}

void barrier(int threads, int name, const void* call, Site at) {
  if (name != 0) {
    program->running().barrier = {name, threads};
    return wait(Wait::named_barrier, call, at);
  }
  checked(at, [&] {
    if (threads == warp_size || threads == program->threads()) return;
    throw Failure(Code::launch_failed, "a barrier for ", threads, " threads in a program of ", program->threads());
  });
  wait(threads == warp_size ? Wait::warp_barrier : Wait::program_barrier, call, at);
}

bool any_thread(bool flag, int threads, int name, const void* call, Site at) {
  const unsigned turn = program->running().votes_cast++ % 2;
  program->running().votes[turn] = flag;
  barrier(threads, name, call, at);
  bool is_set = false;
  for (int warp = 0; warp < threads / warp_size; ++warp) {
    for (const Thread& lane : program->lanes_of(warp)) is_set |= lane.votes[turn];
  }
  return is_set;
}

Bits shuffle(Bits value, unsigned lane, const void* call, Site at) {
  Thread& thread = program->running();
  thread.value = value;
  thread.source_lane = lane;
  wait(Wait::shuffle, call, at);
  return thread.value;
}

void undefined_behavior(const char* what, Site at) {
  checked(at, [&] { throw Failure(Code::launch_failed, "undefined behaviour: ", what); });
}

void stop(const char* message, Site at) {
  checked(at, [&] { throw Failure(Code::assertion, message); });
}

constexpr Machine machine{
    .thread_id = []() -> unsigned { return program->running().id; },
    .program_id = [](int axis) { return program->index()[axis]; },
    .num_programs = [](int axis) { return launch->shape.grid[axis]; },
    .shared_memory = [] { return program->shared_memory().data(); },
    .check = check,
    .atomic = atomic,
    .barrier = barrier,
    .any_thread = any_thread,
    .shuffle = shuffle,
    .widen = widen,
    .narrow = narrow,
    .libdevice = cpu::call_cuda_function,
    .globaltimer = []() -> Bits { return ++steps; },
    .undefined_behavior = undefined_behavior,
    .stop = stop,
    .tensor_cores = &tensor_cores,
    .copiers = &copiers,
};

void run_thread() {
  launch->kernel.run_thread(&machine, launch->parameters);
  check_nothing_in_flight();
  wait(Wait::exited);
}

/// Fibers are slow to make, so every launch uses the same ones.
std::vector<Fiber*> borrow_fibers(std::size_t first, std::size_t count) {
  static auto& pool = *new std::deque<Fiber>;
  while (pool.size() < first + count) pool.emplace_back();
  std::vector<Fiber*> fibers;
  for (std::size_t i = first; i < first + count; ++i) fibers.push_back(&pool[i]);
  return fibers;
}

}  // namespace

void check_global(const void* address, int bytes, Access access, Site at) {
  ++steps;
  checked(at, [&] {
    launch->memory.check_range(reinterpret_cast<std::uintptr_t>(address), bytes);
    check_alignment(address, bytes, "global");
  });
  if (access != Access::atomic) {
    int& widest = is_store(access) ? launch->counters.widest_store : launch->counters.widest_load;
    widest = std::max(widest, bytes);
  }
}

std::int64_t run(const Launch& requested) {
  launch = &requested;
  steps = 0;
  const LaunchRecord& shape = requested.shape;
  const std::uint64_t plane = std::uint64_t{shape.grid[0]} * shape.grid[1];
  const std::uint64_t programs = plane * shape.grid[2];

  std::uint64_t started = 0;
  const auto start_next = [&](Program& slot) {
    const std::uint64_t n = started++;
    slot.start({static_cast<unsigned>(n % shape.grid[0]), static_cast<unsigned>(n % plane / shape.grid[0]),
                static_cast<unsigned>(n / plane)},
               run_thread);
  };

  std::deque<Program> slots;
  std::vector<Program*> alive;
  while (started < std::min<std::uint64_t>(programs, resident_programs)) {
    slots.emplace_back(borrow_fibers(started * shape.threads, shape.threads), shape.shared_bytes, requested.counters);
    alive.push_back(&slots.back());
    start_next(slots.back());
  }

  Random random(requested.kernel.fingerprint + requested.seed);
  while (!alive.empty()) {
    program = alive[random() % alive.size()];
    program->run(random);
    if (!program->finished()) continue;
    if (started < programs) {
      start_next(*program);
    } else {
      std::erase(alive, program);
    }
  }
  return steps;
}

}  // namespace tegula::emulator

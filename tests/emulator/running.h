// The thread that is running, for the functions that answer its calls. Those calls carry no context.
#pragma once

#include <cstdint>
#include <cstring>
#include <exception>
#include <utility>

#include "tests/emulator/failure.h"
#include "tests/emulator/launch.h"
#include "tests/emulator/products.h"
#include "tests/emulator/program.h"

namespace tegula::emulator {

inline const Launch* launch;
inline Program* program;
inline std::int64_t steps;

/// Runs a check for the running thread. An exception cannot leave a fiber, so the program carries it out.
template <class F>
void checked(Site at, F check) {
  std::exception_ptr failure;
  try {
    return check();
  } catch (const Failure& cause) {
    failure = std::make_exception_ptr(Failure(cause.code, at.file, ":", at.line, ": ", cause.what(), ", in thread ",
                                              program->running().id, " of ", to_string(*program)));
  }
  program->abandon(std::move(failure));
}

inline void wait(Wait wait, const void* call = nullptr, Site at = {}) {
  ++steps;
  program->wait(wait, call, at);
}

inline Actor running_actor(Actor::Spread spread = Actor::Spread::thread) {
  return {static_cast<std::int16_t>(program->running().id), spread};
}

inline void check_alignment(const void* address, int bytes, const char* space) {
  if (const auto excess = reinterpret_cast<std::uintptr_t>(address) & (bytes - 1)) {
    throw Failure(Code::misaligned_address, "an access of ", bytes, " bytes of ", space, " memory is misaligned by ",
                  excess);
  }
}

/// Where an access lies in shared memory. Fails if it is misaligned.
inline std::int64_t shared_offset(const void* address, int bytes) {
  check_alignment(address, bytes, "shared");
  return static_cast<const unsigned char*>(address) - program->shared_memory().data();
}

/// Waits for the whole warp. The first lane to go on then does the instruction, once, with every lane's fragments.
template <class F>
void as_a_warp(const Fragments& mine, Caller caller, F instruction) {
  Thread& thread = program->running();
  thread.fragments = &mine;
  wait(Wait::warp_instruction, caller.call, caller.at);
  if (!thread.fragments) return;
  Lanes lanes;
  for (Thread& lane : program->lanes_of(thread.id / warp_size)) {
    lanes[lane.id % warp_size] = *std::exchange(lane.fragments, nullptr);
  }
  checked(caller.at, [&] { instruction(lanes); });
}

inline void land(const Copy& copy) {
  SharedMemory& memory = program->shared_memory();
  memory.land_copy(copy.offset, copy.bytes);
  if (!copy.source || std::memcmp(copy.source, memory.data() + copy.offset, copy.bytes) == 0) return;
  checked(copy.site, [] { throw Failure(Code::launch_failed, "a copy's source changed while it was in flight"); });
}

void check_global(const void* address, int bytes, Access access, Site at);

}  // namespace tegula::emulator

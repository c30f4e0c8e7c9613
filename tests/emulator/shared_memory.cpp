#include "tests/emulator/shared_memory.h"

#include <algorithm>
#include <cstring>

#include "tests/emulator/failure.h"
#include "tests/emulator/global_memory.h"

namespace tegula::emulator {

SharedMemory::SharedMemory(std::size_t bytes) : storage_(bytes / sizeof(Chunk) + 1), histories_(bytes) {}

void SharedMemory::clear() {
  std::memset(data(), garbage, histories_.size());
  std::ranges::fill(histories_, History{});
}

void SharedMemory::check(const void* address, int bytes, Access access, int thread) {
  const std::int64_t first = static_cast<const unsigned char*>(address) - data();
  if (first < 0 || first + bytes > std::ssize(histories_)) {
    throw Failure(Code::illegal_address, "an access of ", bytes, " bytes at offset ", first, " is outside the ",
                  histories_.size(), " bytes of shared memory");
  }
  for (std::int64_t byte = first; byte < first + bytes; ++byte) {
    History& history = histories_[byte];
    const auto refuse_race = [&](Touch earlier, const char* kind) {
      if (happens_before(earlier, thread)) return;
      throw Failure(Code::launch_failed, "a race on byte ", byte, " of shared memory: no barrier follows ", kind,
                    " by ", earlier.thread == thread ? "another thread" : concat("thread ", earlier.thread));
    };
    if (access != Access::store && history.store.time == 0) {
      throw Failure(Code::launch_failed, "byte ", byte, " of shared memory is read but was never written");
    }
    refuse_race(history.store, "a store");
    if (access != Access::load) refuse_race(history.load, "a load");
    if (access != Access::atomic) refuse_race(history.atomic, "an atomic");
    record(access == Access::load ? history.load : access == Access::store ? history.store : history.atomic, thread);
  }
}

bool SharedMemory::happens_before(Touch touch, int thread) const {
  if (touch.time < program_barrier_) return true;
  if (touch.spread == Touch::Spread::program || touch.thread / warp_size != thread / warp_size) return false;
  if (touch.time < warp_barriers_[thread / warp_size]) return true;
  return touch.spread == Touch::Spread::thread && touch.thread == thread;
}

void SharedMemory::record(Touch& touch, int thread) const {
  auto spread = Touch::Spread::thread;
  if (!happens_before(touch, thread)) {
    const bool same_warp = touch.thread / warp_size == thread / warp_size;
    spread = std::max(touch.spread, same_warp ? Touch::Spread::warp : Touch::Spread::program);
  }
  touch = {now_, static_cast<std::int16_t>(thread), spread};
}

}  // namespace tegula::emulator

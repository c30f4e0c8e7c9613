#include "tests/emulator/shared_memory.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "tests/emulator/failure.h"
#include "tests/emulator/global_memory.h"

namespace tegula::emulator {
namespace {

using Spread = Actor::Spread;

/// Only a barrier or a signal orders a tensor core's reads with the threads' accesses.
Actor tensor_core(int thread) { return {static_cast<std::int16_t>(thread), Spread::program, true}; }

bool share_a_warp(Actor a, Actor b) { return a.thread / warp_size == b.thread / warp_size; }

void merge(Knowledge& into, const Knowledge& other) {
  std::ranges::transform(into, other, into.begin(), std::ranges::max);
}

bool may_race(Access access) {
  return access == Access::atomic || access == Access::volatile_load || access == Access::volatile_store;
}

template <class... Parts>
[[noreturn]] void fail_race(std::int64_t byte, const Parts&... why) {
  throw Failure(Code::launch_failed, "a race on byte ", byte, " of shared memory: ", why...);
}

}  // namespace

SharedMemory::SharedMemory(std::size_t bytes)
    : bytes_(static_cast<std::int64_t>(bytes)), storage_(bytes / sizeof(Page) + 1), chunks_(bytes / chunk_bytes + 1) {}

void SharedMemory::clear() {
  std::memset(data(), garbage, bytes_);
  for (Chunk& chunk : chunks_) chunk.parts.clear();
}

bool SharedMemory::holds(const void* address) const {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(storage_.data()) <
         static_cast<std::uintptr_t>(bytes_);
}

void SharedMemory::check(std::int64_t offset, int bytes, Access access, Actor actor) {
  Chunk& chunk = chunk_at(offset, bytes);
  if (access != Access::load && chunk.product_reads > 0) {
    fail_race(offset, "a wgmma that has not been awaited reads it");
  }
  const std::span<History> histories = histories_of(offset, bytes);
  const int step = bytes >> std::countr_zero(histories.size());
  for (History& history : histories) {
    refuse_hazards(history, offset, access, actor);
    if (access == Access::store) history = {};  // Whatever follows the store follows all that preceded it.
    if (access != Access::load) history.source = Source::thread;
    history.is_written = true;
    record(access == Access::load ? history.load : may_race(access) ? history.atomic : history.store, actor);
    offset += step;
  }
  if (access == Access::store && bytes == chunk_bytes) chunk.parts.resize(1);
}

void SharedMemory::start_copy(std::int64_t offset, int bytes, Actor actor) {
  check(offset, bytes, Access::store, actor);
  for (History& history : histories_of(offset, bytes)) history.source = Source::copy_in_flight;
}

void SharedMemory::land_copy(std::int64_t offset, int bytes) {
  for (History& history : histories_of(offset, bytes)) {
    history.source = Source::copy;
    history.store.time = now_;
  }
}

void SharedMemory::start_product_read(std::int64_t offset, int thread) {
  check(offset, chunk_bytes, Access::load, tensor_core(thread));
  Chunk& chunk = chunks_[offset / chunk_bytes];
  for (const History& history : chunk.parts) {
    const Touch& store = history.store;
    if (history.source == Source::thread && store.time >= published_before_barrier_[store.actor.thread]) {
      throw Failure(Code::launch_failed, "a wgmma reads the 16 bytes at ", offset, " of shared memory, but thread ",
                    store.actor.thread, " did not call publish_tiles between its store and a barrier");
    }
  }
  ++chunk.product_reads;
}

void SharedMemory::finish_product_read(std::int64_t offset, int thread) {
  Chunk& chunk = chunks_[offset / chunk_bytes];
  --chunk.product_reads;
  for (History& history : chunk.parts) record(history.load, tensor_core(thread));
}

void SharedMemory::pass_program_barrier() {
  program_barrier_ = ++now_;
  published_before_barrier_ = published_;
}

void SharedMemory::attend(Meeting& meeting, int warp) {
  meeting.warps |= 1U << warp;
  merge(meeting.known, known_[warp]);
  const int first = warp * warp_size;
  std::copy_n(&published_[first], warp_size, &published_before_barrier_[first]);
}

// A warp that goes on from a signal counts as having waited for the rest. But some warp is last, and that one is
// caught.
Knowledge SharedMemory::close(Meeting& meeting) {
  ++now_;
  for (std::uint32_t warps = meeting.warps; warps != 0; warps &= warps - 1)
    meeting.known[std::countr_zero(warps)] = now_;
  return std::exchange(meeting, {}).known;
}

void SharedMemory::learn(int warp, const Knowledge& known) { merge(known_[warp], known); }

SharedMemory::Chunk& SharedMemory::chunk_at(std::int64_t offset, int bytes) {
  if (offset < 0 || offset + bytes > bytes_) {
    throw Failure(Code::illegal_address, "an access of ", bytes, " bytes at offset ", offset, " is outside the ",
                  bytes_, " bytes of shared memory");
  }
  return chunks_[offset / chunk_bytes];
}

std::span<SharedMemory::History> SharedMemory::histories_of(std::int64_t offset, int bytes) {
  std::vector<History>& parts = chunks_[offset / chunk_bytes].parts;
  if (parts.empty()) parts.emplace_back();
  while (parts.size() * bytes < chunk_bytes) {
    parts.resize(2 * parts.size());
    for (std::size_t i = parts.size() - 1; i > 0; --i) parts[i] = parts[i / 2];
  }
  return std::span(parts).subspan(offset % chunk_bytes * parts.size() / chunk_bytes,
                                  bytes * parts.size() / chunk_bytes);
}

void SharedMemory::refuse_hazards(const History& history, std::int64_t byte, Access access, Actor actor) const {
  if (history.source == Source::copy_in_flight) {
    fail_race(byte, "thread ", history.store.actor.thread, " has not awaited its copy to it");
  }
  if (!is_store(access) && !history.is_written) {
    throw Failure(Code::launch_failed, "byte ", byte, " of shared memory is read but was never written");
  }
  const auto refuse_race = [&](Touch earlier, const char* kind) {
    if (happens_before(earlier, actor)) return;
    const int thread = earlier.actor.thread;
    if (earlier.actor.is_tensor_core) fail_race(byte, "no barrier follows the await of a wgmma that read it");
    fail_race(byte, "no barrier follows ", kind, " by ",
              thread == actor.thread ? "another thread" : concat("thread ", thread));
  };
  if (access != Access::scatter || history.source == Source::copy)
    refuse_race(history.store, history.source == Source::copy ? "the await of a copy" : "a store");
  if (access != Access::load) refuse_race(history.load, "a load");
  if (!may_race(access)) refuse_race(history.atomic, "an atomic");
}

bool SharedMemory::happens_before(Touch touch, Actor actor) const {
  if (touch.time < program_barrier_) return true;
  std::uint32_t unknown = touch.warps;
  while (unknown != 0 && touch.time < known_[actor.thread / warp_size][std::countr_zero(unknown)])
    unknown &= unknown - 1;
  if (unknown == 0) return true;
  const Spread spread = std::max(touch.actor.spread, actor.spread);
  if (spread == Spread::program || !share_a_warp(touch.actor, actor)) return false;
  if (touch.time < warp_barriers_[actor.thread / warp_size]) return true;
  return spread == Spread::thread && touch.actor.thread == actor.thread;
}

void SharedMemory::record(Touch& touch, Actor actor) const {
  std::uint32_t warps = 1U << actor.thread / warp_size;
  if (!happens_before(touch, actor)) {
    warps |= touch.warps;
    const Spread apart = share_a_warp(touch.actor, actor) ? Spread::warp : Spread::program;
    actor.spread = std::max({actor.spread, touch.actor.spread, apart});
  }
  touch = {now_, actor, warps};
}

}  // namespace tegula::emulator

// Answers the calls on mbarriers and the tensor memory accelerator.
#include "tests/emulator/copiers.h"

#include <cstring>

#include "tests/emulator/running.h"
#include "tests/emulator/tensor_map.h"

namespace tegula::emulator {
namespace {

/// Every use reads its bytes, so that one which races with the setting up, or with another use of them, is seen.
Signal& signal_at(const void* address) {
  const std::int64_t offset = shared_offset(address, sizeof(Bits));
  program->shared_memory().check(offset, sizeof(Bits), Access::load, running_actor());
  const auto found = program->signals.find(offset);
  if (found == program->signals.end()) throw Failure(Code::launch_failed, "a signal was never set up");
  return found->second;
}

void init_signal(void* address, int warps, Site at) {
  checked(at, [&] {
    const std::int64_t offset = shared_offset(address, sizeof(Bits));
    program->shared_memory().check(offset, sizeof(Bits), Access::store, running_actor());
    program->signals[offset] = {warps};
  });
}

void give(void* address, bool wanted, Caller caller) {
  as_a_warp({}, caller, [&](const Lanes&) {
    if (!wanted) return;
    Signal& signal = signal_at(address);
    const int warp = program->running().id / warp_size;
    if ((signal.meeting.warps >> warp & 1) != 0) throw Failure(Code::launch_failed, "a warp gives a signal twice");
    program->shared_memory().attend(signal.meeting, warp);
    if (std::popcount(signal.meeting.warps) < signal.warps) return;
    for (const Copy& copy : std::exchange(signal.copies, {})) land(copy);
    signal.known = program->shared_memory().close(signal.meeting);
    signal.parity = !signal.parity;
    program->wake_signalled();
  });
}

void signal_copies(void* address, Site at) {
  checked(at, [&] {
    Signal& signal = signal_at(address);
    program->running().copies.commit();
    program->running().copies.await(0, [&](const Copy& copy) { signal.copies.push_back(copy); });
  });
}

void await_signal(void* address, bool parity, Caller caller) {
  const Signal* signal = nullptr;
  wait(Wait::warp_instruction, caller.call, caller.at);
  checked(caller.at, [&] { signal = &signal_at(address); });
  while (signal->parity == parity) wait(Wait::signal, caller.call, caller.at);
  program->shared_memory().learn(program->running().id / warp_size, signal->known);
}

void load_box(const Box& box, void* address, Site at) {
  ++launch->counters.boxes;
  SharedMemory& memory = program->shared_memory();
  checked(at, [&] {
    Signal& signal = signal_at(address);
    for_each_chunk(box, shared_offset(box.tile, chunk_bytes), [&](std::int64_t offset, const void* from) {
      if (from) launch->memory.check_range(reinterpret_cast<std::uintptr_t>(from), chunk_bytes);
      memory.start_copy(offset, chunk_bytes, running_actor());
      signal.copies.push_back({offset, from, chunk_bytes, at});
      from ? std::memcpy(memory.data() + offset, from, chunk_bytes)
           : std::memset(memory.data() + offset, 0, chunk_bytes);
    });
  });
}

// The accelerator reads a tile as a wgmma does. Global memory changes as late as it may.
void store_box(const Box& box, Site at) {
  ++launch->counters.boxes;
  checked(at, [&] {
    for_each_chunk(box, shared_offset(box.tile, chunk_bytes), [&](std::int64_t offset, void* to) {
      if (!to) return;
      launch->memory.check_range(reinterpret_cast<std::uintptr_t>(to), chunk_bytes);
      program->shared_memory().start_product_read(offset, program->running().id);
      program->running().stores.push_back({offset, to, at});
    });
  });
}

void await_boxes() {
  SharedMemory& memory = program->shared_memory();
  for (const Store& store : std::exchange(program->running().stores, {})) {
    std::memcpy(store.target, memory.data() + store.offset, chunk_bytes);
    memory.finish_product_read(store.offset, program->running().id);
  }
}

}  // namespace

const Copiers copiers{
    .init_signal = init_signal,
    .signal = give,
    .signal_copies = signal_copies,
    .await_signal = await_signal,
    .load_box = load_box,
    .store_box = store_box,
    .await_boxes = await_boxes,
};

}  // namespace tegula::emulator

#include "runtime/cpu/heap.h"

#include <cstdlib>
#include <map>
#include <mutex>

#include "dsl/support/format.h"

namespace tegula::cpu {
namespace {

struct Heap {
  std::mutex mutex;
  std::map<std::uint64_t, std::uint64_t, std::greater<>> ends;  // by beginning, the highest first
};

/// Never destroyed, since a static Array may outlive it.
Heap& heap() {
  static Heap* const only = new Heap;
  return *only;
}

}  // namespace

std::shared_ptr<void> allocate(std::size_t bytes) {
  void* memory = std::malloc(bytes);
  if (!memory) fail("out of memory: cannot allocate {} bytes on the CPU", bytes);
  const auto begin = reinterpret_cast<std::uint64_t>(memory);
  std::shared_ptr<void> owner(memory, [begin](void* own) {
    const std::lock_guard lock(heap().mutex);
    heap().ends.erase(begin);
    std::free(own);
  });
  const std::lock_guard lock(heap().mutex);
  heap().ends[begin] = begin + bytes;
  return owner;
}

std::optional<Extent> find_allocation(std::uint64_t address) {
  const std::lock_guard lock(heap().mutex);
  const auto found = heap().ends.lower_bound(address);
  if (found == heap().ends.end() || address >= found->second) return std::nullopt;
  return Extent{found->first, found->second};
}

}  // namespace tegula::cpu

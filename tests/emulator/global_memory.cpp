#include "tests/emulator/global_memory.h"

#include <utility>

#include "tests/emulator/control.h"
#include "tests/emulator/failure.h"

namespace tegula::emulator {
namespace {

/// Also the least margin on each side, which keeps a small overrun out of the next allocation.
constexpr std::size_t alignment = 256;

}  // namespace

std::uintptr_t GlobalMemory::allocate(std::size_t bytes) {
  if (bytes == 0) throw Failure(Code::invalid_value, "an allocation of no bytes");
  if (bytes > memory_bytes - used_bytes_) throw Failure(Code::out_of_memory, "out of memory");
  std::vector<unsigned char> storage(bytes + 3 * alignment, garbage);
  const auto start = reinterpret_cast<std::uintptr_t>(storage.data());
  const std::uintptr_t begin = (start / alignment + 2) * alignment;
  allocations_.emplace(start, Allocation{std::move(storage), begin, bytes});
  used_bytes_ += bytes;
  return begin;
}

void GlobalMemory::free(std::uintptr_t address) {
  const Allocation* allocation = find(address);
  if (!allocation || allocation->begin != address) {
    throw Failure(Code::invalid_value, "the address to free is not that of an allocation");
  }
  used_bytes_ -= allocation->bytes;
  allocations_.erase(reinterpret_cast<std::uintptr_t>(allocation->storage.data()));
}

bool GlobalMemory::is_device_address(std::uintptr_t address) const { return find(address) != nullptr; }

void GlobalMemory::check_range(std::uintptr_t address, std::size_t bytes) const {
  const Allocation* allocation = find(address);
  if (!allocation) {
    throw Failure(Code::illegal_address, "an access at 0x", std::hex, address,
                  " is outside every allocation on this GPU");
  }
  const auto offset = static_cast<std::int64_t>(address - allocation->begin);
  if (offset < 0 || offset + bytes > allocation->bytes) {
    throw Failure(Code::illegal_address, "an access of ", bytes, " bytes at offset ", offset,
                  " is outside its allocation of ", allocation->bytes, " bytes");
  }
}

const GlobalMemory::Allocation* GlobalMemory::find(std::uintptr_t address) const {
  auto after = allocations_.upper_bound(address);
  if (after == allocations_.begin()) return nullptr;
  const auto& [start, allocation] = *--after;
  return address - start < allocation.storage.size() ? &allocation : nullptr;
}

}  // namespace tegula::emulator

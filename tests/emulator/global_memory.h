#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

namespace tegula::emulator {

/// What memory holds before it is written.
inline constexpr unsigned char garbage = 0xcd;

/// One GPU's memory. It lies in the host's, so an address is an ordinary pointer.
class GlobalMemory {
 public:
  std::uintptr_t allocate(std::size_t bytes);
  void free(std::uintptr_t address);
  int live_allocations() const { return static_cast<int>(allocations_.size()); }

  /// Whether the address lies in an allocation or in the margins around one.
  bool is_device_address(std::uintptr_t address) const;
  /// Fails unless all the bytes lie in one allocation.
  void check_range(std::uintptr_t address, std::size_t bytes) const;

 private:
  struct Allocation {
    std::vector<unsigned char> storage;
    std::uintptr_t begin;
    std::size_t bytes;
  };

  const Allocation* find(std::uintptr_t address) const;

  std::map<std::uintptr_t, Allocation> allocations_;  // by the address of their storage
  std::size_t used_bytes_ = 0;
};

}  // namespace tegula::emulator

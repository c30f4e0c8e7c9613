// The memory of Arrays on the CPU. It is kept track of, so that even a raw pointer into it can be checked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

namespace tegula::cpu {

struct Extent {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  bool holds(std::uint64_t address, int bytes) const {
    return address >= begin && address < end && end - address >= std::uint64_t(bytes);
  }
};

std::shared_ptr<void> allocate(std::size_t bytes);

/// The allocation that holds an address.
std::optional<Extent> find_allocation(std::uint64_t address);

}  // namespace tegula::cpu

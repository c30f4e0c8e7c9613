#pragma once

#include <vector>

#include "runtime/cpu/compute.h"
#include "runtime/cpu/heap.h"

namespace tegula::cpu {

/// One program's scratch array, which knows the bytes that have been written.
class Scratch {
 public:
  /// Makes it as a new program finds it, and gives its address.
  Cell reset(const ir::Op& op, std::size_t bytes) {
    const std::size_t words = (bytes + sizeof(Cell) - 1) / sizeof(Cell);
    words_.assign(2 * words, 0);
    const auto begin = reinterpret_cast<Cell>(words_.data());
    extent = {begin, begin + bytes};
    location = op.location;
    return begin;
  }

  /// How far after each byte its mark lies. A mark is all ones once the byte is written.
  std::size_t marks() const { return words_.size() / 2 * sizeof(Cell); }

  Extent extent;
  Location location;

 private:
  std::vector<Cell> words_;
};

}  // namespace tegula::cpu

#pragma once

#include <gtest/gtest.h>
#include <tegula/tegula.h>

#include <numeric>
#include <vector>

#include "tests/support/backend.h"
#include "tests/support/errors.h"

namespace tegula::test {

namespace tl = language;
using namespace literals;

/// first, first + 1, ...
template <class T = int>
std::vector<T> counting(int count, T first = 0) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

/// A grid with a program for each BLOCK of n.
inline std::int64_t by_block(const Arguments& a) { return tl::cdiv(a["n"], a["BLOCK"]); }

TL_KERNEL(add_one, Tensor from, Tensor to, Tensor n, int BLOCK) {
  const auto i = tl::program_id(0) * BLOCK + tl::arange(0, BLOCK);
  tl::store(to + i, tl::load(from + i, i < n) + 1, i < n);
}

inline Tuning three_blocks() {
  return {.configs = {{"BLOCK"_a = 32}, {"BLOCK"_a = 64, "num_warps"_a = 1}, {"BLOCK"_a = 128}}, .key = {"n"}};
}

}  // namespace tegula::test

// Bytes that are hard to count, and their counts by a loop on the host.
#pragma once

#include <gtest/gtest.h>
#include <tegula/array.h>

#include <cstdint>
#include <functional>
#include <vector>

namespace tegula::test {

using Bytes = std::vector<std::uint8_t>;

/// A third of them are 255.
Bytes random_bytes(int count);

struct NamedBytes {
  const char* name;
  Bytes bytes;
};

std::vector<NamedBytes> hard_bytes(int count);

using Counter = std::function<void(const View& bytes, const View& counts)>;

/// Whether `counter` counts `count` of the bytes rightly, from `first` on, with the others lying around them.
testing::AssertionResult counts_as_host(const Counter& counter, const Bytes& bytes, int first, int count);

}  // namespace tegula::test

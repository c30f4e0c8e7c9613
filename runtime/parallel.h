#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include "runtime/cpu/threads.h"

namespace tegula {

/// Calls `work(i)` for each i below `count`, on as many threads as there are cores.
template <class Work>
void in_parallel(std::size_t count, const Work& work) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (std::size_t i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::future<void>> others;
  // Under the default policy, a thread that cannot be started is no error, and its share falls to the others.
  while (others.size() + 1 < std::min<std::size_t>(count, cpu::thread_count())) others.push_back(std::async(drain));
  drain();
  for (std::future<void>& other : others) other.get();
}

}  // namespace tegula

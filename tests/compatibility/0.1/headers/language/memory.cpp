#include <tegula/language/memory.h>

#include "probe.h"

void loads_and_stores() {
  const Tensor p = int_memory() + ints({4, 5}), first = ints({1, 0}) == 1;
  expect(tl::load(p), {4, 5});
  expect(tl::load(p, first), {4, 0});
  expect(tl::load(p, first, -1, {.cache_modifier = ".cg", .eviction_policy = "evict_last"}), {4, -1});
  expect(tl::load(p, tl::none, tl::none, tl::LoadOptions{"", "", true}), {4, 5});
  tl::store(p, 7.5);
  tl::store(p, 8, first, tl::StoreOptions{.cache_modifier = ".cs", .eviction_policy = "evict_first"});
  tl::debug_barrier();
  expect(tl::load(p, tl::none, tl::none, {.volatile_ = true}), {8, 7});

  const Tensor table = tl::scratch({3}, tl::float32);
  tl::store(table + ints({2, 0}), floats({0.5, 1.5}));
  expect(tl::load(table), {1.5});
}

void atomics() {
  const Tensor p = int_memory() + 6;
  expect(tl::atomic_add(p, 8), {6});
  expect(tl::atomic_and(p, 7), {14});
  expect(tl::atomic_or(p, 9), {6});
  expect(tl::atomic_xor(p, 3), {15});
  expect(tl::atomic_min(p, 5), {12});
  expect(tl::atomic_max(p, 9, tl::none, {.sem = "relaxed", .scope = "cta"}), {5});
  expect(tl::atomic_xchg(p, 20), {9});
  expect(tl::atomic_cas(p, 0, 30), {20});
  expect(tl::atomic_cas(p, 20, 40, tl::AtomicOptions{"acquire", "sys"}), {20});
  expect(tl::atomic_add(p, 1, false), {0});
  expect(tl::load(p), {40});
}

int main() {
  run(loads_and_stores);
  run(atomics);
}

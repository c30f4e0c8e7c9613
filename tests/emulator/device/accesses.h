// Loads, stores and atomics, each checked by the emulator first.
#pragma once

#include "base.h"

namespace tl {

template <int N, class T>
constexpr int vector_bytes() {
  constexpr int bytes = N * sizeof(T);
  static_assert(bytes <= 16 && (bytes & (bytes - 1)) == 0, "no instruction moves this many bytes");
  return bytes;
}

constexpr bool contains(const char* text, const char* part) {
  for (; *text != 0; ++text) {
    int same = 0;
    while (part[same] != 0 && part[same] == text[same]) ++same;
    if (part[same] == 0) return true;
  }
  return false;
}

constexpr Access kind_of_load(const char* how) {
  return contains(how, ".volatile") || contains(how, ".cv") ? Access::volatile_load : Access::load;
}

constexpr Access kind_of_store(const char* how) {
  return contains(how, ".volatile") ? Access::volatile_store : Access::scatter;
}

constexpr Space space_of(const char* how) {
  return contains(how, ".global") ? Space::global : contains(how, ".shared") ? Space::shared : Space::either;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TL_LOAD(name, how)                                              \
  template <int N, class T>                                             \
  void name(T* values, const T* address, bool mask, Site at = here()) { \
    constexpr int bytes = vector_bytes<N, T>();                         \
    constexpr Access access = kind_of_load(how);                        \
    constexpr Space space = space_of(how);                              \
    if (!mask) return;                                                  \
    machine->check(space, address, bytes, access, at);                  \
    __builtin_memcpy(values, address, bytes);                           \
  }

#define TL_STORE(name, how)                                             \
  template <int N, class T>                                             \
  void name(T* address, const T* values, bool mask, Site at = here()) { \
    constexpr int bytes = vector_bytes<N, T>();                         \
    constexpr Access access = kind_of_store(how);                       \
    constexpr Space space = space_of(how);                              \
    if (!mask) return;                                                  \
    machine->check(space, address, bytes, access, at);                  \
    __builtin_memcpy(address, values, bytes);                           \
  }

#define TL_ATOMIC(name, T, kind, how, operation)                                                                  \
  inline T name(T* address, T value, bool mask, Site at = here()) {                                               \
    constexpr Space space = space_of(how);                                                                        \
    return from_bits<T>(mask ? machine->atomic(space, operation, address, sizeof(T), to_bits(value), 0, at) : 0); \
  }

#define TL_ATOMIC_CAS(name, T, kind, how, operation)                                                                   \
  inline T name(T* address, T expected, T value, bool mask, Site at = here()) {                                        \
    if (!mask) return 0;                                                                                               \
    constexpr Space space = space_of(how);                                                                             \
    return from_bits<T>(machine->atomic(space, operation, address, sizeof(T), to_bits(value), to_bits(expected), at)); \
  }

#define TL_ADD_VECTOR(name, how, add, type)                                                                      \
  template <int N, class T>                                                                                      \
  void name(T* address, const T* values, bool mask, Site at = here()) {                                          \
    constexpr Space space = space_of(how);                                                                       \
    static_assert(space == Space::global && vector_bytes<N, T>() >= 4, "no atomic takes this vector");           \
    if (!mask) return;                                                                                           \
    machine->check(space, address, vector_bytes<N, T>(), Access::load, at);                                      \
    const char* each = sizeof(T) == 4 ? "add.f32" : contains(type, "bf16") ? "add.noftz.bf16" : "add.noftz.f16"; \
    for (int i = 0; i < N; ++i) machine->atomic(space, each, address + i, sizeof(T), to_bits(values[i]), 0, at); \
  }

// Threads take turns, so each sees all that the others did.
#define TL_FENCE(name, order, scope) \
  inline void name() {}
// NOLINTEND(bugprone-macro-parentheses)

#define TL_ATOMIC_ADD_BF16 TL_ATOMIC

template <class T>
T* shared_memory(int offset) {
  return reinterpret_cast<T*>(machine->shared_memory() + offset);
}

template <class T>
T* in_shared(T* address) {
  return address;
}

template <int N, class T>
void load_shared(T* values, const T* address, bool mask, Site at = here()) {
  constexpr int bytes = vector_bytes<N, T>();
  if (!mask) return;
  machine->check(Space::shared, address, bytes, Access::load, at);
  __builtin_memcpy(values, address, bytes);
}

template <int N, class T>
void store_shared(T* address, const T* values, bool mask, Site at = here()) {
  constexpr int bytes = vector_bytes<N, T>();
  if (!mask) return;
  machine->check(Space::shared, address, bytes, Access::store, at);
  __builtin_memcpy(address, values, bytes);
}

inline u32 atomic_add_shared(u32* address, u32 value, bool mask, Site at = here()) {
  if (!mask) return 0;
  machine->check(Space::shared, address, sizeof(u32), Access::atomic, at);
  const u32 old = *address;
  *address = old + value;
  return old;
}

}  // namespace tl

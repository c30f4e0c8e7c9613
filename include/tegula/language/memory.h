// Loads, stores and atomics. An element whose mask is false touches no memory.
#pragma once

#include <tegula/tensor.h>

#include <string_view>

#pragma GCC visibility push(default)
namespace tegula::language {

/// The options of `load`. The first two are hints to a GPU's caches, and change no result.
struct LoadOptions {
  /// ".ca", ".cg" or ".cv".
  std::string_view cache_modifier{};
  /// "evict_first" or "evict_last".
  std::string_view eviction_policy{};
  /// Reads memory anew each time, as a wait for another program must.
  bool volatile_ = false;
};

/// The options of `store`, which are likewise hints.
struct StoreOptions {
  /// ".wb", ".cg", ".cs" or ".wt".
  std::string_view cache_modifier{};
  /// "evict_first" or "evict_last".
  std::string_view eviction_policy{};
};

/// How an atomic orders other accesses, and for whom.
struct AtomicOptions {
  /// "acq_rel" (the default), "acquire", "release" or "relaxed".
  std::string_view sem{};
  /// "gpu" (the default), "cta" or "sys".
  std::string_view scope{};
};

/// Where the mask is false the result is `other`, or zero.
Tensor load(const Operand& pointer, const Operand& mask = none, const Operand& other = none,
            const LoadOptions& options = {});
/// Casts the value to the pointer's element type.
void store(const Operand& pointer, const Operand& value, const Operand& mask = none, const StoreOptions& options = {});

/// Each atomic combines `value` with what memory holds. It gives the old value, or zero where the mask is false.
Tensor atomic_add(const Operand& pointer, const Operand& value, const Operand& mask = none,
                  const AtomicOptions& options = {});
Tensor atomic_and(const Operand& pointer, const Operand& value, const Operand& mask = none,
                  const AtomicOptions& options = {});
Tensor atomic_or(const Operand& pointer, const Operand& value, const Operand& mask = none,
                 const AtomicOptions& options = {});
Tensor atomic_xor(const Operand& pointer, const Operand& value, const Operand& mask = none,
                  const AtomicOptions& options = {});
Tensor atomic_min(const Operand& pointer, const Operand& value, const Operand& mask = none,
                  const AtomicOptions& options = {});
Tensor atomic_max(const Operand& pointer, const Operand& value, const Operand& mask = none,
                  const AtomicOptions& options = {});
Tensor atomic_xchg(const Operand& pointer, const Operand& value, const Operand& mask = none,
                   const AtomicOptions& options = {});
/// Writes `value` where memory holds the bits of `expected`.
Tensor atomic_cas(const Operand& pointer, const Operand& expected, const Operand& value,
                  const AtomicOptions& options = {});

/// Gives a pointer to the first element of a row-major array that only this program sees: shared memory, on a GPU.
/// The array holds nothing until it is written, and lasts as long as the program. Its sides may be any positive
/// numbers.
Tensor scratch(const Shape& shape, DType dtype, Location at = Location::current());

/// Completes the program's earlier accesses before its later ones. Needed only between arguments that alias.
void debug_barrier(Location at = Location::current());

}  // namespace tegula::language
#pragma GCC visibility pop

// What a compiled kernel asks of the emulator. Nothing in this folder includes a standard header, because it is
// compiled anew with every kernel.
#pragma once

namespace tegula::emulator {

using Bits = unsigned long long;

/// A line of the kernel, which its `#line` directives place in the user's source.
struct Site {
  const char* file;
  int line;
};

enum class Access { load, volatile_load, store, atomic };
enum class Rounding { nearest_even, toward_zero };

/// A binary float of 16 bits.
struct HalfFormat {
  int exponent_bits;
  int fraction_bits;
};

inline constexpr HalfFormat f16_format{5, 10};
inline constexpr HalfFormat bf16_format{8, 7};

/// Each function acts for the thread that calls it. One that finds a fault fails the launch and never returns.
struct Machine {
  unsigned (*thread_id)();
  unsigned (*program_id)(int axis);
  unsigned (*num_programs)(int axis);
  unsigned char* (*shared_memory)();

  /// Call these just before the access. Other threads may run before a volatile load.
  void (*check_global)(const void* address, int bytes, Access access, Site at);
  void (*check_shared)(const void* address, int bytes, Access access, Site at);
  /// Does an operation that is named as in PTX, such as "min.s32", on global memory, lets other threads run, and gives
  /// the old value.
  Bits (*atomic)(const char* operation, void* address, int bytes, Bits value, Bits expected, Site at);

  /// `call` tells apart the calls that share a line.
  void (*barrier)(int threads, const void* call, Site at);
  Bits (*shuffle)(Bits value, unsigned lane, const void* call, Site at);

  float (*widen)(unsigned short half, HalfFormat format);
  unsigned short (*narrow)(float value, HalfFormat format, Rounding rounding);

  void (*undefined_behavior)(const char* what, Site at);
};

/// What a compiled kernel exports, as `tegula_emulated_kernel`.
struct CompiledKernel {
  const char* name;
  unsigned max_threads;
  /// A hash of the source.
  Bits fingerprint;
  void (*run_thread)(const Machine* machine, void** parameters);
};

}  // namespace tegula::emulator

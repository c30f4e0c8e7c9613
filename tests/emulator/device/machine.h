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

/// The elements of a `scatter` may store to one address, as those of a kernel's own stores may.
enum class Access { load, volatile_load, store, scatter, volatile_store, atomic };
/// An instruction that names no space reaches whichever holds its address.
enum class Space { global, shared, either };
enum class Rounding { nearest_even, toward_zero };

/// A binary float of 8 or 16 bits.
struct FloatFormat {
  int exponent_bits;
  int fraction_bits;
  /// The code of the largest finite value.
  int largest;
};

inline constexpr FloatFormat f16_format{5, 10, 0x7bff};
inline constexpr FloatFormat bf16_format{8, 7, 0x7f7f};
inline constexpr FloatFormat e4m3_format{4, 3, 0x7e};
inline constexpr FloatFormat e5m2_format{5, 2, 0x7b};

/// Where a kernel's shared memory begins, as on an H100.
inline constexpr unsigned first_shared_address = 1024;

/// A call that all the lanes of a warp must make together. `call` tells apart the calls that share a line.
struct Caller {
  const void* call;
  Site at;
};

/// One lane's part in an instruction of its warp. An operand is in registers, or else has a descriptor.
struct Fragments {
  void* sums = nullptr;
  const void* a = nullptr;
  const void* b = nullptr;
  Bits a_descriptor = 0;
  Bits b_descriptor = 0;
  bool adds = true;
};

/// The instructions of a dot. `name` and `immediates` are spelled as in PTX.
struct TensorCores {
  void (*copy_async)(void* to, const void* from, int bytes, bool mask, Site at);
  void (*commit_copies)();
  void (*await_copies)(int pending);
  void (*publish_tiles)();

  void (*load_matrices)(void* values, const void* row, int count, bool transposed, Caller caller);
  void (*mma)(const char* name, const Fragments& fragments, Caller caller);
  void (*mma_f64)(const Fragments& fragments, Caller caller);

  void (*wgmma)(const char* name, const char* immediates, int sums, const Fragments& fragments, Caller caller);
  void (*begin_products)(Caller caller);
  void (*commit_products)(Caller caller);
  void (*await_products)(int pending, Caller caller);
};

/// An instruction of the tensor memory accelerator.
struct Box {
  const void* map;
  void* tile;
  int bytes;
  unsigned place[4];
};

/// The instructions of warps that only copy. A signal is an mbarrier.
struct Copiers {
  void (*init_signal)(void* signal, int warps, Site at);
  void (*signal)(void* signal, bool wanted, Caller caller);
  void (*signal_copies)(void* signal, Site at);
  void (*await_signal)(void* signal, bool parity, Caller caller);
  void (*load_box)(const Box& box, void* signal, Site at);
  void (*store_box)(const Box& box, Site at);
  void (*await_boxes)();
};

/// Each function acts for the thread that calls it. One that finds a fault fails the launch and never returns.
struct Machine {
  unsigned (*thread_id)();
  unsigned (*program_id)(int axis);
  unsigned (*num_programs)(int axis);
  unsigned char* (*shared_memory)();

  /// Call it just before the access. Other threads may run before a volatile load.
  void (*check)(Space space, const void* address, int bytes, Access access, Site at);
  /// Does an operation that is named as in PTX, such as "min.s32", lets other threads run, and gives the old value.
  Bits (*atomic)(Space space, const char* operation, void* address, int bytes, Bits value, Bits expected, Site at);

  /// `call` tells apart the calls that share a line. A barrier whose name is 0 spans a warp or the program.
  void (*barrier)(int threads, int name, const void* call, Site at);
  bool (*any_thread)(bool flag, int threads, int name, const void* call, Site at);
  Bits (*shuffle)(Bits value, unsigned lane, const void* call, Site at);

  float (*widen)(unsigned short code, FloatFormat format);
  unsigned short (*narrow)(float value, FloatFormat format, Rounding rounding);

  /// A function of CUDA's math library.
  Bits (*libdevice)(const char* name, const Bits* operands);
  Bits (*globaltimer)();

  void (*undefined_behavior)(const char* what, Site at);
  /// A check of debug mode has failed.
  void (*stop)(const char* message, Site at);

  const TensorCores* tensor_cores;
  const Copiers* copiers;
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

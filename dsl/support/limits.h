// The limits on what users write, all far above real use. docs/limits.md lists them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tegula::limits {

// A Python file.

inline constexpr std::size_t source_bytes = 16 << 20;
inline constexpr std::size_t tokens = 2'000'000;
/// Python's own.
inline constexpr std::size_t brackets = 200, indents = 100;
/// The parser's recursion. A level of brackets takes two, or more with operators between.
inline constexpr int descents = 1000;
/// No syntax tree is higher, so a walk with small frames may recurse. An `elif` takes two levels, and an operator one.
inline constexpr int tree_levels = 4000;
inline constexpr std::size_t parameters = 1024;

// Evaluating it.

/// Of one top-level statement, trace, check or port. A step stands for about 100 ns or 32 bytes.
inline constexpr std::int64_t steps = 10'000'000;
/// Statements, expressions, calls, imports and values inside one another. Evaluating them fits in a stack of 1 MiB.
inline constexpr int depth = 1200;
/// The items of a list or the like, and the bytes of a string.
inline constexpr std::size_t length = 1 << 20;
/// Helpers that are being ported, each for the one before. One that calls itself with ever new types must end
/// somewhere.
inline constexpr int open_ports = 100;

// A kernel, in either language.

inline constexpr std::int64_t block_elements = 1 << 20;
/// A message about an element takes all its indices, and CUDA's printf takes 32 arguments.
inline constexpr std::size_t rank = 24;
inline constexpr int pack = 1024;
/// Run-time loops and branches inside one another. The passes recurse into them.
inline constexpr int regions = 256;
inline constexpr std::size_t operations = 200'000;

// A kernel on a GPU.

/// Of one block. The largest fits 16 warps.
inline constexpr int thread_elements = 2048;
/// With reductions, scans and conversions spelled out.
inline constexpr std::size_t lowered_operations = 500'000;
/// With an operation counted once for each of a thread's registers. NVRTC's time grows faster than this number.
inline constexpr std::int64_t instructions = 200'000;
/// A pass that analyses the whole kernel for each loop or remainder leaves the rest as they are after so many values.
inline constexpr std::int64_t reanalysed_values = 1'000'000;

}  // namespace tegula::limits

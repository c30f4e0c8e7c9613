// What mma and wgmma compute, and where the PTX ISA puts their operands. It shares no code with the code generator.
//
// A lane is a place, 0 to 3, in a quad, 0 to 7. Every operand is 32 bytes deep, whatever its type.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "tests/emulator/device/machine.h"
#include "tests/emulator/shared_memory.h"

namespace tegula::emulator {

inline constexpr int rows_per_warp = 16;
inline constexpr int max_columns = 256;
inline constexpr int depth_bytes = 32;

enum class Element { f16, bf16, tf32, e4m3, e5m2, s8 };

struct Instruction {
  int columns = 0;
  Element a{}, b{};
  /// Whether the operand's m or n is contiguous in shared memory, rather than its k.
  bool a_is_transposed = false, b_is_transposed = false;
};

/// Both fail on an instruction that PTX lacks.
Instruction parse_mma(std::string_view name);
Instruction parse_wgmma(std::string_view name, std::string_view immediates, int sums, bool a_is_in_registers);

/// A row of A or a column of B.
using Line = std::array<unsigned char, depth_bytes>;
using Lanes = std::array<Fragments, warp_size>;

void gather_a(const Lanes& lanes, std::span<Line> rows);
void gather_b(const Lanes& lanes, std::span<Line> columns);

/// Adds the product of a warp's 16 rows and the columns to its lanes' sums, or replaces them.
void multiply(const Instruction& instruction, std::span<const Line> rows, std::span<const Line> columns,
              const Lanes& lanes);

/// Two of m8n8k4, for rows 0 to 7 and 8 to 15.
void multiply_f64(const Lanes& lanes);

}  // namespace tegula::emulator

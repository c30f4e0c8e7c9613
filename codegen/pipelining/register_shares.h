// A program's threads all start with the same number of registers. Copiers then give most of theirs to the workers.
#pragma once

#include <cstdint>
#include <optional>

namespace tegula::codegen {

/// The threads of one kind, and the registers that each fills with blocks.
struct Crew {
  int threads;
  int block_registers = 0;
  /// What each must start with: see `registers_for` in layout/dot_plan.h.
  int least_at_start = 0;
};

/// By thread.
struct RegisterShares {
  /// How many programs they leave room for on a multiprocessor.
  int programs;
  int at_start, workers, copiers;
};

/// Gives nothing if there are too few.
std::optional<RegisterShares> share_registers(Crew workers, Crew copiers, std::int64_t shared_bytes);

}  // namespace tegula::codegen

#include "codegen/pipelining/register_shares.h"

#include <algorithm>

#include "codegen/layout/dot_plan.h"

namespace tegula::codegen {
namespace {

constexpr int register_step = 8, most_registers = 232;
/// What a thread needs besides its blocks: at the least, and to be at ease.
constexpr int least_working = 40, easy_working = 64;
constexpr int least_copying = 24, easy_copying = 56;
/// With no more, two programs fit on a multiprocessor.
constexpr std::int64_t half_of_shared_memory = 113 << 10;

int rounded_down(int registers) { return registers / register_step * register_step; }

std::optional<RegisterShares> share(Crew workers, Crew copiers, int programs, int working, int copying) {
  const int threads = workers.threads + copiers.threads;
  const int at_start = rounded_down(register_file / programs / threads);
  if (at_start < workers.least_at_start) return std::nullopt;
  if (at_start > most_registers) return RegisterShares{programs, at_start, at_start, at_start};
  const int all = at_start * threads;
  const int each = rounded_down((all - (copiers.block_registers + copying) * copiers.threads) / workers.threads);
  const int for_workers = std::min(each, most_registers);
  const int for_copiers =
      std::min(rounded_down((all - for_workers * workers.threads) / copiers.threads), most_registers);
  if (for_workers < workers.block_registers + working || for_copiers < copiers.block_registers + copying)
    return std::nullopt;
  return RegisterShares{programs, at_start, for_workers, for_copiers};
}

}  // namespace

std::optional<RegisterShares> share_registers(Crew workers, Crew copiers, std::int64_t shared_bytes) {
  if (shared_bytes <= half_of_shared_memory) {
    if (const auto shares = share(workers, copiers, 2, easy_working, easy_copying)) return shares;
  }
  const int least = copiers.block_registers > 0 ? least_copying : least_working;
  for (int copying = easy_copying; copying >= least; copying -= register_step) {
    if (const auto shares = share(workers, copiers, 1, least_working, copying)) return shares;
  }
  return std::nullopt;
}

}  // namespace tegula::codegen

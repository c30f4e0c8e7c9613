#include "codegen/check_limits.h"

#include "codegen/lowering/multiply.h"
#include "dsl/support/format.h"
#include "dsl/support/limits.h"
#include "dsl/support/site.h"

namespace tegula::codegen {

using namespace ir;

namespace {

[[noreturn]] void refuse_length(Location at, std::int64_t limit, std::string_view what) {
  throw Unfit(message_at(
      at, sformat("on a GPU this unrolls to more than {} {}. Use a run-time loop, smaller blocks or more warps", limit,
                  what)));
}

/// How often the operation is written out for a thread's registers.
int copies(const Function& function, const Op& op) {
  if (op.opcode == Opcode::multiply) return Multiply::from(op).steps();
  if (op.category() == Category::control) return 1;
  return function.type(op.results.empty() ? op.operands[0] : op.result()).size();
}

void count(const Function& function, const Region& region, std::int64_t repeats, std::int64_t& total) {
  for (const Op& op : region.ops) {
    if (op.opcode == Opcode::pick || op.opcode == Opcode::constant || (op.results.empty() && op.operands.empty()))
      continue;
    const int times = op.opcode == Opcode::for_ ? std::max(LoopHints::from(op).unroll, 1) : copies(function, op);
    if ((total += repeats * times) > limits::instructions)
      refuse_length(op.location, limits::instructions, "instructions a thread");
    for (const Region& inner : op.regions) count(function, inner, repeats * times, total);
  }
}

}  // namespace

void check_block_sizes(const Function& function, int threads) {
  walk(function.body, [&](const Op& op) {
    for (const Value result : op.results) {
      if (function.type(result).size() / threads <= limits::thread_elements) continue;
      throw Unfit(message_at(
          op.location, sformat("{} is more than {} elements for each of {} threads. Use smaller blocks or more warps",
                               function.type(result), limits::thread_elements, threads)));
    }
  });
}

void check_operations(const Function& lowered, Location at) {
  if (lowered.types.size() > limits::lowered_operations) refuse_length(at, limits::lowered_operations, "operations");
}

void check_instructions(const Function& lowered) {
  std::int64_t total = 0;
  count(lowered, lowered.body, 1, total);
}

}  // namespace tegula::codegen

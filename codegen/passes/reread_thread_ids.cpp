#include "codegen/passes/reread_thread_ids.h"

namespace tegula::codegen {

using namespace ir;

void reread_thread_ids(Function& function) {
  const auto takes_slots = [](const Op& op) { return op.opcode == Opcode::await_signal; };
  const auto is_fed = [&](const Op& op) { return op.is_loop() && contains(op.regions[0], takes_slots); };
  walk(function.body, [&](Op& loop) {
    if (!loop.is_loop() || !contains(loop.regions[0], is_fed)) return;
    walk(loop.regions[0], [](Op& op) {
      if (op.opcode == Opcode::thread_id) op.opcode = Opcode::fresh_thread_id;
    });
  });
}

}  // namespace tegula::codegen

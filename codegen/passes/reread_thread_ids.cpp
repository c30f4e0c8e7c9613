#include "codegen/passes/reread_thread_ids.h"

namespace tegula::codegen {

using namespace ir;

namespace {

constexpr int many_registers = 96;

}  // namespace

void reread_thread_ids(Function& function) {
  const auto is_crowded = [&](const Op& op) {
    if (!op.is_loop()) return false;
    int registers = 0;
    for (const Value carried : op.carried()) registers += function.type(carried).size();
    return registers >= many_registers;
  };
  walk(function.body, [&](Op& loop) {
    if (!loop.is_loop() || !contains(loop.regions[0], is_crowded)) return;
    walk(loop.regions[0], [](Op& op) {
      if (op.opcode == Opcode::thread_id) op.opcode = Opcode::fresh_thread_id;
    });
  });
}

}  // namespace tegula::codegen

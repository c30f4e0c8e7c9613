#include "codegen/passes/widen_atomics.h"

#include "codegen/layout/layout.h"

namespace tegula::codegen {

using namespace ir;

void widen_atomics(Function& function) {
  const std::vector<int> uses = count_uses(function);
  walk(function.body, [&](Op& op) {
    if (op.opcode != Opcode::atomic_add || op.access.scratch || uses[op.result()] > 0) return;
    const Type& type = function.type(op.result());
    if (!type.dtype.is_floating() || type.dtype == float64) return;
    op.access.width = std::min(max_vector_bytes / type.dtype.itemsize(), static_cast<int>(type.size()));
  });
}

}  // namespace tegula::codegen

#include "codegen/passes/merge_fences.h"

namespace tegula::codegen {

using namespace ir;

void merge_fences(Function& function) {
  for_each_region(function.body, [](Region& region) {
    bool fence_follows = false;
    for (auto op = region.ops.end(); op != region.ops.begin();) {
      if ((--op)->category() != Category::control) continue;
      const bool is_fence = op->opcode == Opcode::publish_tiles;
      if (is_fence && fence_follows) op = region.ops.erase(op);
      fence_follows = is_fence;
    }
  });
}

}  // namespace tegula::codegen

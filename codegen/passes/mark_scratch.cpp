#include "codegen/passes/mark_scratch.h"

#include "codegen/analysis/origins.h"

namespace tegula::codegen {

using namespace ir;

namespace {

void mark(Op& op, ArrayRef<Value> origins, const Function& function) {
  const auto buffers = llvm::count_if(origins, [&](Value origin) { return is_buffer(function, origin); });
  op.access.scratch = buffers > 0;
  op.access.shared = buffers > 0 && buffers == std::ssize(origins);
  if (op.access.scratch) op.access.cache = op.access.eviction = {};
  if (op.access.shared && op.is_atomic()) op.access.scope = "cta";
  if (op.access.shared && !op.is_atomic()) op.access.order = {};
}

void expose_writes(Region& function, const Origins& origins) {
  Values written;
  walk(function, [&](const Op& op) {
    if (op.access.scratch && op.opcode != Opcode::load) written.append(origins[op.operands[0]]);
  });
  const auto is_written = [&](Value origin) { return llvm::is_contained(written, origin); };
  walk(function, [&](Op& op) {
    if (op.access.scratch && !op.is_atomic() && llvm::any_of(origins[op.operands[0]], is_written))
      op.access.order = "volatile";
  });
}

void choose_orders(Region& region, const Origins& origins) {
  for (Op& op : region.ops) {
    if (op.access.shared && op.is_atomic()) op.access.order = "relaxed";
    for (Region& inner : op.regions)
      op.opcode == Opcode::each ? expose_writes(inner, origins) : choose_orders(inner, origins);
  }
}

}  // namespace

void mark_scratch(Function& function) {
  if (!contains(function.body, std::mem_fn(&Op::allocates))) return;
  const Origins origins = find_origins(function);
  walk(function.body, [&](Op& op) {
    if (op.category() == Category::memory) mark(op, origins[op.operands[0]], function);
  });
  choose_orders(function.body, origins);
}

}  // namespace tegula::codegen

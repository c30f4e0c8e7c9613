#include "codegen/cuda/registers.h"

#include "codegen/layout/layout.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// With so much, shared memory holds no more threads than can have 100 registers each.
constexpr int many_shared_bytes_a_thread = 360;

/// A scalar or two do not count: they cost too little to be delayed.
bool loads_ahead(const Function& function) {
  const std::vector<const Op*> definitions = find_definitions(function);
  const auto is_loaded = [&](Value value) {
    const Op* op = definitions[value];
    while (op && op->opcode == Opcode::pick) op = definitions[op->operands[0]];
    if (!op || op->opcode != Opcode::load || op->access.shared) return false;
    const Type& type = function.type(op->result());
    return type.size() * type.dtype.itemsize() >= max_vector_bytes;
  };
  return contains(function.body, [&](const Op& op) { return op.is_loop() && llvm::any_of(op.nexts(), is_loaded); });
}

}  // namespace

bool should_save_registers(const Lowered& lowered) {
  return lowered.shared_bytes / lowered.threads < many_shared_bytes_a_thread && !loads_ahead(lowered.function);
}

}  // namespace tegula::codegen

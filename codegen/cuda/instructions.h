// Spells the operations that are calls of one instruction of the prelude, over a few registers at a time.
#pragma once

#include "codegen/cuda/scope.h"

namespace tegula::codegen {

/// `function<numbers...>(operands...)`, for an operation on scalars.
std::string spell_call(Scope& scope, const ir::Op& op, std::string_view function);
/// A load_box or a store_box.
void emit_box(Scope& scope, const ir::Op& op);
/// A load, a store or an atomic.
void emit_access(Scope& scope, const ir::Op& op);
void emit_copy_async(Scope& scope, const ir::Op& op);
/// A cast that `narrows_in_pairs`.
void emit_pairs(Scope& scope, const ir::Op& op);
/// `in_flight` if the previous iteration's wgmma may still be adding to the same sums. `left_lasts` if the next may
/// take the same left operand.
void emit_multiply(Scope& scope, const ir::Op& op, bool in_flight, bool left_lasts);
/// An await_copies or an await_products.
void emit_wait(Scope& scope, const ir::Op& op);
/// The user's own PTX.
void emit_assembly(Scope& scope, const ir::Op& op);
/// A print or a stop.
void emit_report(Scope& scope, const ir::Op& op);

}  // namespace tegula::codegen

// The two ways to take a load out of its iteration. Each changes the loop in place, appends what must come before it to
// the builder, and puts the loads for a later iteration where the tensor cores are busy.
#pragma once

#include "codegen/pipelining/copies.h"
#include "codegen/pipelining/lookahead.h"

namespace tegula::codegen {

/// Copies to rings of `stages` tiles in shared memory, `stages - 1` iterations ahead. Gives what must follow the loop.
std::vector<ir::Op> copy_ahead(ir::Builder& b, ir::Op& loop, const Lookahead& ahead, ir::ArrayRef<Copy> copies,
                               int stages);

/// Loads into registers, one iteration ahead.
void load_ahead(ir::Builder& b, ir::Op& loop, const Lookahead& ahead, ir::ArrayRef<ir::Value> loaded);

}  // namespace tegula::codegen

// The operations that move or combine a block's elements.
#pragma once

#include "runtime/cpu/frame.h"

namespace tegula::cpu {

void move_elements(Frame& frame, const ir::Op& op);
void mirror(Frame& frame, const ir::Op& op);
/// Throws Fault for an index that is out of range.
void gather(Frame& frame, const ir::Op& op);
void reduce(Frame& frame, const ir::Op& op);
void scan(Frame& frame, const ir::Op& op);
void histogram(Frame& frame, const ir::Op& op);
void dot(Frame& frame, const ir::Op& op);

}  // namespace tegula::cpu

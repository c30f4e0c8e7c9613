// Which argument a pointer comes from, and so which arguments a kernel reads and writes.
#pragma once

#include <vector>

#include "dsl/ir/ir.h"

namespace tegula::codegen {

/// The origin of a pointer that was made from an integer. It may point anywhere in global memory, and it also gets the
/// origin of any buffer whose address was made an integer. LLVM's maps and sets keep the two greatest numbers for
/// themselves.
inline constexpr ir::Value unknown_origin = ~ir::Value{0} - 2;

/// For each pointer, the parameters, scratch arrays and shared buffers that it may have been derived from. Null has
/// none.
using Origins = std::vector<ir::SmallVector<ir::Value, 2>>;

Origins find_origins(const ir::Function& function);

/// Whether the origin is a scratch array or a shared buffer.
bool is_buffer(const ir::Function& function, ir::Value origin);

/// One way in which an operation reaches memory.
struct Reach {
  ir::Value origin;
  /// A load, a store or an atomic.
  ir::Opcode opcode;
  bool shared;
};

/// A wait reaches the tiles that it names, since they are in use until then, and a fork those in use from then on.
ir::SmallVector<Reach, 2> reaches(const ir::Function& function, const Origins& origins, const ir::Op& op);

/// What a kernel may do to the memory behind one origin. An atomic both reads and writes.
struct Effect {
  bool reads = false;
  bool writes = false;
};

struct Effects {
  /// By parameter.
  std::vector<Effect> parameters;
  Effect unknown;
};

Effects find_effects(const ir::Function& function, const Origins& origins);

/// The place of a value among the parameters.
std::size_t parameter_index(const ir::Function& function, ir::Value parameter);

}  // namespace tegula::codegen

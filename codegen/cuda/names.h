// Keeps what users call things from clashing with C++, CUDA or the emitter's own names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "dsl/ir/ir.h"

namespace tegula::codegen {

/// The kernel's symbol in the cubin.
std::string symbol_name(const ir::Function& function);
/// A distinct C identifier for each parameter: its own name where that will do.
std::vector<std::string> parameter_identifiers(const ir::Function& function);
/// A C string literal, with `?` for whatever would need an escape.
std::string quoted(std::string_view text);

}  // namespace tegula::codegen

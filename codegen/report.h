// What the compiler made of a kernel, in words for its author.
#pragma once

#include <string>
#include <string_view>

#include "codegen/compile.h"

namespace tegula::codegen {

/// Threads, registers, spills and shared memory, a line each. `log` is ptxas's, or empty if there is none.
std::string report_resources(const Lowered& lowered, std::string_view log);

/// A paragraph for each line of source that reaches memory, moves a block between threads or has a dot.
std::string report_lines(const ir::Function& traced, Options options);

}  // namespace tegula::codegen

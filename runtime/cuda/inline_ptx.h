// ptxas names a line of the whole PTX. Where that is the user's own text, the error should name the user's line.
#pragma once

#include <string_view>

namespace tegula::cuda {

/// Whether CUDA C or PTX holds the text of an `inline_asm_elementwise`.
bool has_inline_ptx(std::string_view code);

/// Throws Error if the first complaint in the log is about such a text.
void blame_inline_ptx(std::string_view log, std::string_view ptx);

}  // namespace tegula::cuda

#pragma once

#include <string_view>

namespace tegula {

/// Whether the name, without any underscores at its end, cannot be a variable's in a C++ kernel: it is a keyword, a
/// macro of the standard headers, or a name that kernels rely on. Such a name takes one more underscore.
bool is_reserved(std::string_view name);

}  // namespace tegula

#pragma once

#include <string_view>

namespace tegula {

/// Whether it is one of C++, or a macro that needs no header.
bool is_keyword(std::string_view name);

/// Whether the name, without any underscores at its end, cannot be a variable's in a C++ kernel: it is a keyword, a
/// macro of the standard headers, or a name that kernels rely on. Such a name takes one more underscore.
bool is_reserved(std::string_view name);

}  // namespace tegula

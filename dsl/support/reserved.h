#pragma once

#include <string_view>

namespace tegula {

/// The list has a space on both sides of each word.
bool is_listed(std::string_view word, std::string_view list);

/// Whether it is one of C++, or a macro that needs no header.
bool is_keyword(std::string_view name);

/// Whether the name, without any underscores at its end, cannot be a variable's in a C++ kernel: it is a keyword, a
/// macro of the standard headers, or a name that kernels rely on. Such a name takes one more underscore.
bool is_reserved(std::string_view name);

/// Whether the name may be the compiler's or its library's. Those may end in one or two underscores, so it takes three.
bool is_the_systems(std::string_view name);

}  // namespace tegula

// Python's names in C++.
#pragma once

#include <string>
#include <string_view>

namespace tegula::python::porting {

/// The name itself, or with an underscore if C++ reserves it. From 2 on, with that number after it.
std::string spell_name(const std::string& name, int number = 1);

/// Whether the standard headers declare it globally. A local variable may hide it, but what a file declares competes
/// with it.
bool is_in_c_library(std::string_view name);

}  // namespace tegula::python::porting

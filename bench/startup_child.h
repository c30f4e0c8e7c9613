// The processes that startup.cpp times.
#pragma once

#include <string_view>

namespace bench {

/// Does one task, and then prints a line for each of its phases: the time at its end, a space and its name.
///
/// | Task | Does |
/// |---|---|
/// | `context` | Creates a context through the driver, without calling Tegula |
/// | `c++`, `triton` | Gets a product of two matrices with sides of `size`, and fails if that compiles or tunes |
/// | `warm` | Gets both products, whatever it takes, and packs the cache into the file `bundle` |
void run_child(std::string_view task, int size, const char* bundle);

}  // namespace bench

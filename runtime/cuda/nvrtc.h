// NVRTC, opened at its first use.
#pragma once

#include <string>

namespace tegula::cuda {

bool has_nvrtc();
const std::string& why_no_nvrtc();

/// The version and the options: all but the source that a cubin depends on.
std::string describe_compiler(int architecture);

struct Binary {
  std::string ptx;
  std::string cubin;
  /// With ptxas's count of registers and spills.
  std::string log;
};

/// Compiles for an architecture, 90 for sm_90. Any number of threads may do so at once. Throws Unfit if the compiler
/// refuses the source.
Binary compile(const std::string& source, const std::string& name, int architecture);

}  // namespace tegula::cuda

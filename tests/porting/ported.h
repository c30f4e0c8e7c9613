#pragma once

#include <tegula/tegula.h>

#include <map>
#include <string>

namespace tegula::test {

/// What `tegula port` wrote as the tests were built, by FILE.py:KERNEL.
const std::map<std::string, Kernel>& ported_kernels();

}  // namespace tegula::test

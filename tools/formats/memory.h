// Linux grants more memory than it has, and kills the process that uses it. So a job whose size a file decides asks
// first.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace tegula::tools {

/// If the machine, or this process's container, plainly lacks these bytes: "N MiB of memory, and M MiB are available".
std::optional<std::string> memory_shortage(std::uint64_t bytes);

}  // namespace tegula::tools

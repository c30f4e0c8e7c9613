#include "tools/formats/memory.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "dsl/support/format.h"

namespace tegula::tools {
namespace {

namespace fs = std::filesystem;

/// Less is not worth reading several files for.
constexpr std::uint64_t small_bytes = 64 << 20;
constexpr std::uint64_t unknown = INT64_MAX;

/// The number that follows a word in a file, or that starts the file if there is no word.
std::optional<std::uint64_t> number_in(const fs::path& path, std::string_view after = {}) {
  std::ifstream file(path);
  for (std::string word; word != after && file >> word;) continue;
  std::uint64_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

/// The least that this process's control group and those above it allow, in either version of them.
std::uint64_t container_limit() {
  std::uint64_t limit = number_in("/sys/fs/cgroup/memory/memory.limit_in_bytes").value_or(unknown);
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::")) continue;
    fs::path group = "/sys/fs/cgroup";
    for (const fs::path& part : fs::path(line.substr(3))) {
      group /= part.relative_path();
      limit = std::min(limit, number_in(group / "memory.max").value_or(unknown));
    }
  }
  return limit;
}

std::uint64_t available_bytes() {
  const auto bytes = [](const char* path, const char* word) { return number_in(path, word).value_or(0) << 10; };
  const std::uint64_t machine = bytes("/proc/meminfo", "MemAvailable:"), limit = container_limit();
  const std::uint64_t container = limit - std::min(limit, bytes("/proc/self/status", "RssAnon:"));
  return std::min(machine == 0 ? unknown : machine, container) + bytes("/proc/meminfo", "SwapFree:");
}

}  // namespace

std::optional<std::string> memory_shortage(std::uint64_t bytes) {
  const std::uint64_t available = bytes > small_bytes ? available_bytes() : bytes;
  if (bytes <= available) return std::nullopt;
  return sformat("{} MiB of memory, and {} MiB are available", bytes >> 20, available >> 20);
}

}  // namespace tegula::tools

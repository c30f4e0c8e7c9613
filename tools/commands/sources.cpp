#include "tools/commands/sources.h"

#include <filesystem>
#include <set>

#include "dsl/support/format.h"

namespace tegula::tools {
namespace {

namespace fs = std::filesystem;

bool may_hold_source(const fs::directory_entry& entry) {
  std::error_code ignored;
  if (entry.is_directory(ignored)) return !entry.path().filename().string().starts_with('.');
  // Opening a pipe would wait for ever.
  return entry.path().extension() == ".py" && !entry.is_other(ignored);
}

void search(const fs::path& path, std::set<fs::path>& visited, Sources& found) {
  std::error_code error;
  const fs::path real = fs::canonical(path, error);
  if (!error && !visited.insert(real).second) return;
  if (!fs::is_directory(path, error)) return found.files.push_back(path);

  std::set<fs::path> entries;
  for (fs::directory_iterator entry(path, error), end; !error && entry != end; entry.increment(error)) {
    if (may_hold_source(*entry)) entries.insert(path == "." ? entry->path().filename() : entry->path());
  }
  if (error) found.faults.push_back(sformat("cannot read {}: {}", path.string(), error.message()));
  for (const fs::path& entry : entries) search(entry, visited, found);
}

}  // namespace

Sources find_sources(const std::vector<std::string>& paths) {
  Sources found;
  std::set<fs::path> visited;
  for (const std::string& path : paths) {
    std::error_code error;
    if (!fs::exists(fs::status(path, error))) fail("cannot read {}: {}", path, error.message());
    search(path, visited, found);
  }
  return found;
}

}  // namespace tegula::tools

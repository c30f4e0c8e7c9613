// Finds the Python files of a source tree.
#pragma once

#include <string>
#include <vector>

namespace tegula::tools {

struct Sources {
  std::vector<std::string> files;
  /// A message for each folder that could not be listed.
  std::vector<std::string> faults;
};

/// The paths that are files, and in order the .py files under the others, except in hidden folders. It follows links,
/// but takes nothing twice. Throws Error if one of the paths does not exist.
Sources find_sources(const std::vector<std::string>& paths);

}  // namespace tegula::tools

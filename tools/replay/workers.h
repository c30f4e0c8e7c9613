// A bad address on a GPU spoils the whole process's context. So recordings are run in a child process, which is
// replaced after any failure, and one bad launch costs only its own row.
#pragma once

#include <functional>
#include <span>

#include "tools/commands/commands.h"
#include "tools/replay/replay.h"

namespace tegula::tools {

/// Reports each recording's outcome, in order. Throws Error if the device cannot be used, which this process must not
/// have done yet.
void replay_in_workers(std::span<const std::string> paths, const ReplayOptions& options,
                       const std::function<void(const std::string& path, const Outcome&)>& report);

}  // namespace tegula::tools

// Archives by key, in a folder that many processes share. Where that fails they are kept in memory, so no function
// here throws over the state of the disk. Any thread may call them.
#pragma once

#include <functional>
#include <optional>

#include "runtime/store/archive.h"

namespace tegula::store {

/// False if the user has turned the cache off. It then finds and keeps nothing.
bool is_caching();

/// A key is a digest: see dsl/support/digest.h. A damaged entry is not found.
std::optional<Archive> find_cached(const std::string& key);
void keep_cached(const std::string& key, const Archive& entry);

/// Visits every sound entry, in the order in which they were written. If there are others, gives a sentence on them.
std::string for_each_cached(const std::function<void(Archive)>& visit);

}  // namespace tegula::store

// What the environment says about the cache. It is read at each call, and a bad value throws Error.
#pragma once

#include <cstddef>
#include <string>

namespace tegula::store {

/// Empty if there is no home to keep it in.
std::string cache_folder();
/// 0 if the cache is off.
std::size_t max_cache_bytes();

}  // namespace tegula::store

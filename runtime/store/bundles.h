// The bundles that this process has loaded, TEGULA_BUNDLE's among them. Any thread may call these functions.
#pragma once

#include "runtime/store/archive.h"

namespace tegula::store {

/// Of the variants with this one's identity, signature and architecture, the most specialised that assumes no more
/// than it does, and that is sliced if it is. Null if there is none. It lasts as long as the process.
const StoredVariant* find_bundled(const StoredVariant& wanted);
/// The tuning with this one's identity, key, architecture and GPU, or null.
const StoredTuning* find_bundled(const StoredTuning& wanted);

/// Cheap enough for each launch.
bool has_bundles();
/// What `allow_compiling` last set, or else TEGULA_NO_COMPILE. Cheap enough for each launch.
bool may_compile();
/// Grows whenever a bundle is loaded or `allow_compiling` is called: what was missing before is worth another look.
unsigned revision();

}  // namespace tegula::store

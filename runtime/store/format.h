// An archive as bytes. docs/caching.md describes the format, which every later release must read.
#pragma once

#include "runtime/store/archive.h"

namespace tegula::store {

/// An entry of the cache records its key, and a bundle has none. Equal archives give equal bytes.
std::string encode(const Archive& archive, std::string_view key = {});

/// Throws Error unless the bytes are a sound archive with this key. The message reads "it is ...".
Archive decode(std::string_view bytes, std::string_view key = {});

/// The first bytes of an archive, which are all that the two functions below need.
constexpr std::size_t header_bytes = 16;

/// Throws as `decode` does for a file of another kind, of a later format, or that is too large at this size.
void check_header(std::string_view header, std::size_t size);

/// Whether a file of this size is an archive without cubins or sources.
bool holds_only_tunings(std::string_view header, std::size_t size);

}  // namespace tegula::store

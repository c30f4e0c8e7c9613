// An archive's index: JSON that describes all of it, and points into the data for cubins and sources.
#pragma once

#include "runtime/store/archive.h"

namespace tegula::store {

/// Appends the cubins and sources to `data`.
std::string write_index(const Archive& archive, std::string_view key, std::string& data);

/// Trusts nothing in the index, and ignores the fields that it does not know.
Archive read_index(std::string_view index, std::string_view key, std::string_view data);

}  // namespace tegula::store

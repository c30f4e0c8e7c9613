// An archive's index: JSON that describes all of it, and points into the data for cubins and sources.
#pragma once

#include "runtime/store/archive.h"

namespace tegula::store {

/// Raise it for a plan that an older release would launch wrongly by ignoring its new fields. Version 2 has tensor
/// maps, and a plan with none is written as version 1.
constexpr unsigned plan_version = 2;

constexpr std::pair<codegen::Specialization, const char*> assumption_words[] = {
    {codegen::Specialization::none, "none"},
    {codegen::Specialization::one, "one"},
    {codegen::Specialization::multiple_of_16, "multiple_of_16"}};

/// Appends the cubins and sources to `data`.
std::string write_index(const Archive& archive, std::string_view key, std::string& data);

/// Trusts nothing in the index, and ignores the fields that it does not know.
Archive read_index(std::string_view index, std::string_view key, std::string_view data);

}  // namespace tegula::store

// Tuning configs as C++.
#pragma once

#include <tegula/tuning.h>

#include "dsl/python/porting/unit.h"

namespace tegula::python::porting {

/// `{"BLOCK"_a = 128, "num_warps"_a = 8}`.
std::string spell_config(const Config& config);

/// A few configs in braces, or else the call of a function that is added to the unit. If they are every combination of
/// some values, that function has a loop for each.
std::string spell_configs(Unit& unit, const std::string& kernel, std::vector<Config> configs);

}  // namespace tegula::python::porting

// The reader's own versions of Python's modules: the files of dsl/python/modules.
#pragma once

#include <span>
#include <string_view>

namespace tegula::python {

struct StandIn {
  std::string_view path, text;
};

std::span<const StandIn> stand_ins();

}  // namespace tegula::python

// The module `_reader`: the few things that the stand-ins cannot write in Python.
#pragma once

#include "dsl/python/evaluator/objects.h"

namespace tegula::python {

std::span<const Native> reader_natives();

/// A native function's argument, which must be known.
inline const Value& argument(const Names& arguments, std::string_view name) { return known(*arguments.find(name)); }

}  // namespace tegula::python

// The porter's front door: from Triton source to C++ that a person can maintain.
//
// It translates text, and traces nothing, so both arms of a compile-time branch survive. For that it must know of each
// expression whether it is a Tensor or a host value, and of which kind (type.h). translator.h does that for a function,
// on the variables that variables.h finds, and unit.h gathers the functions into a file.
#pragma once

#include "dsl/python/reader.h"

namespace tegula::python {

struct Port {
  std::string text;
  /// What was left out, and what a launch must then do.
  std::vector<std::string> notes;
};

/// One function and all that it needs, or with no name all those of the file. Throws Error with the line of each
/// construct that stops a kernel.
Port port(Input input, std::string_view name = {});

}  // namespace tegula::python

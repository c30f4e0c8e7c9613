// Asks the reader about a sketch by showing it a specimen of the same kind. They are in modules/_specimens.py.
#pragma once

#include "dsl/python/checking/sketch.h"
#include "dsl/python/evaluator/objects.h"

namespace tegula::python {

/// A method or a sketch. Throws Error if nothing of that kind has the attribute.
Value attribute_of(Sketch kind, std::string_view name, bool is_called);

/// Throws Error if it is sure to be a tensor, which has no items.
void check_has_items(const Value& value);

/// Throws Error if one of Python's functions that need a number or a sequence is given a tensor.
void check_host_call(const Value& callee, const Values& arguments);

/// Tries the shapes, dtypes and options of a call of the language, as far as they are known. Throws Error if the
/// language refuses them.
void rehearse(std::string_view name, const Function& function, const Names& arguments);

}  // namespace tegula::python
